"""The manual's rules for lists, over dictionaries that give each name its content."""

import collections
import dataclasses
import fnmatch
import os


def is_beneath(name, paths):
    return any(path in (".", name) or name.startswith(path + "/") for path in paths)


def is_excluded(name, pattern):
    parts = name.split("/")[: -1 if pattern.endswith("/") else None]
    runs = ["/".join(parts[i:j]) for j in range(len(parts) + 1) for i in range(j)]
    return any(fnmatch.fnmatchcase(run, pattern.rstrip("/")) for run in runs)


@dataclasses.dataclass
class Scope:
    patterns: list
    only: list
    follow: bool

    def options(self):
        patterns = [f"--exclude={pattern}" for pattern in self.patterns]
        return [*patterns, *[f"--only={path}" for path in self.only], *["-L"] * self.follow]

    def has(self, name):
        excluded = any(is_excluded(name, pattern) for pattern in self.patterns)
        return not excluded and is_beneath(name, self.only or ["."])

    def part_of(self, tree):
        return {name: content for name, content in tree.items() if self.has(name)}


def folders_of(old, new):
    """The two folders between which a file has moved."""
    old, new = old.split("/"), new.split("/")
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return tuple("".join(part + "/" for part in parts) for parts in (old, new))


def pair_moves(gone, new):
    """Rule 2. Returns the old name of each new name that has one."""
    origins = {}

    def left():
        return [old for old in gone if old not in origins.values()], new.keys() - origins.keys()

    def by_digest(may_pair):
        olds, names = left()
        kinds = collections.Counter(
            [(gone[old], os.path.basename(old)) for old in olds]
            + [(new[name], os.path.basename(name)) for name in names]
        )
        pairs = []
        for old, name in ((old, name) for old in olds for name in names if gone[old] == new[name]):
            end = os.path.commonprefix([f"/{old}".encode()[::-1], f"/{name}".encode()[::-1]])
            if may_pair(new[name], b"/" in end, kinds[new[name], os.path.basename(name)]):
                pairs.append((-len(end), old, name))
        for _, old, name in sorted(pairs):
            if name not in origins and old not in origins.values():
                origins[name] = old

    def by_folder():
        moved = {folders_of(o, n) for n, o in origins.items() if new[n] and new[n] == gone[o]}
        for name in sorted(left()[1]):
            olds = [(-len(to), at + name[len(to) :]) for at, to in moved if name.startswith(to)]
            olds = [(depth, old) for depth, old in olds if old in left()[0]]
            if olds:
                origins[name] = min(olds)[1]

    by_digest(lambda content, same_name, alike: content and same_name and alike == 2)
    by_folder()
    by_digest(lambda content, same_name, _: content and same_name)
    by_folder()
    by_digest(lambda content, same_name, _: content or same_name)
    return origins


class Comparison:
    """`files` is what a walk finds, `reachable` what a name opens, and `links` where walks stop."""

    def __init__(self, listed, scope, files, reachable, links):
        self.listed, self.scope, self.reachable, self.links = listed, scope, reachable, links
        self.inside, self.found = scope.part_of(listed), scope.part_of(files)
        self.hidden = {name for name in listed.keys() - files.keys() if is_beneath(name, links)}
        self.gone = {n: listed[n] for n in listed.keys() - files.keys() - self.hidden}
        self.new = {name: self.found[name] for name in self.found.keys() - listed.keys()}
        self.changed = {n for n in self.inside if self.found.get(n, listed[n]) != listed[n]}
        self.origins = pair_moves(self.gone, self.new)
        self.missing = self.inside.keys() - self.found.keys()

    def differences(self):
        found = [(name, "CHANGED", None) for name in self.changed]
        found += [(name, "MISSING", None) for name in self.missing - set(self.origins.values())]
        for name, content in self.new.items():
            old = self.origins.get(name)
            verdict = "NEW" if not old else "MOVED" if self.listed[old] == content else "CHANGED"
            found.append((name, verdict, old))
        return sorted(found)

    def present_list(self):
        """What an audit writes. By rule 4, a name behind a link keeps its line."""
        dropped = self.missing - self.hidden | set(self.origins.values())
        return {n: c for n, c in self.listed.items() if n not in dropped} | self.found

    def updated_list(self, accepted, force):
        """None if rule 3 refuses the update."""
        asked = {name for name in self.listed if is_beneath(name, accepted)}
        renamed = {old: name for name, old in self.origins.items() if old in asked}
        rewritten = self.changed & asked
        dropped = asked & self.missing - self.hidden

        with_bytes = {n for n, content in self.listed.items() if content and n not in accepted}
        has_match = any(self.reachable.get(name) == self.listed[name] for name in with_bytes)
        has_match |= any(self.new[n] and self.new[n] == self.listed[o] for o, n in renamed.items())
        counted = self.inside.keys() - set(accepted)
        differing = counted & (self.missing - renamed.keys() | rewritten)
        if not force and ((with_bytes and not has_match) or 2 * len(differing) > len(counted)):
            return None

        result = {n: c for n, c in self.listed.items() if n not in dropped | renamed.keys()}
        result |= {name: self.listed[old] for old, name in renamed.items()}
        result |= {name: self.found[name] for name in rewritten}
        return result | {n: c for n, c in self.new.items() if n not in self.origins}

    def after_writing(self, old, new, force):
        """Rule 1: what a file that held `old` holds after an attempt to write `new` over it."""
        if not new or not (force or old.items() <= new.items()):
            return old
        return {n: c for n, c in self.scope.part_of(old).items() if is_beneath(n, self.links)} | new
