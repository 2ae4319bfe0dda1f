#include "sum/tree/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "files/path.h"

/* The mark of a path in a set. A folder's also holds its place among the operands. */
enum { IS_MEMBER = 1, IS_USED = 2, PLACE_SHIFT = 2 };

/* Cuts a path down to the folder that holds it. Returns false at the top, and at a "..". */
static bool go_up(struct string *path)
{
    const size_t start = folder_length(path->bytes);

    if (start == path->length || strcmp(path->bytes + start, "..") == 0) {
        return false;
    }
    cut(path, start > 1 ? start - 1 : start);
    return true;
}

void scope_add_path(struct scope *scope, struct table *set, const char *typed)
{
    assign(&scope->path, plain_name(&scope->room, typed));

    struct row *member = table_add_name(set, scope->path.bytes);
    if (!member->mark) {
        member->mark = IS_MEMBER | (uint32_t)scope->operands.count << PLACE_SHIFT;
    }
    while (go_up(&scope->path)) {
        table_add_name(set, scope->path.bytes);
    }
}

void scope_add_folder(struct scope *scope, const char *typed)
{
    scope_add_path(scope, &scope->folders, typed);
    PUSH(scope->operands, or_die(strdup(typed)));
}

/* Whether the name is at or beneath a member of the set. Every such member gets the marks. */
static bool covers(struct scope *scope, struct table *set, const char *name, uint32_t marks)
{
    bool is_covered = false;

    if (set->rows.count > 0) {
        assign(&scope->path, name);
        do {
            struct row *path = table_find(set, scope->path.bytes);

            if (path && path->mark) {
                path->mark |= marks;
                is_covered = true;
            }
        } while (go_up(&scope->path));
    }
    return is_covered;
}

/* An unset variable in a script must not stand for the whole tree. */
static void add_option(struct scope *scope, struct table *set, text_array paths, const char *option)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (!*paths.items[i]) {
            die(NULL, "--%s needs a path, and was given an empty one", option);
        }
        scope_add_path(scope, set, paths.items[i]);
    }
}

void scope_start(struct scope *scope, struct run *run)
{
    *scope = (struct scope){.run = run, .standard_output = real_path_of(STDOUT_FILENO)};
    exclusions_read(&scope->exclusions, run);
    add_option(scope, &scope->only, run->options->only, "only");
    add_option(scope, &scope->accepted, run->options->accept, "accept");
}

struct origin origin_of(struct scope *scope, const char *operand)
{
    return (struct origin){
        .length = strlen(plain_name(&scope->room, operand)),
        .dotted = !*operand || strcmp(operand, ".") == 0 || strncmp(operand, "./", 2) == 0,
    };
}

bool is_in_scope(struct scope *scope, const char *name, struct origin origin, bool is_folder)
{
    return (scope->only.rows.count == 0 || covers(scope, &scope->only, name, 0) ||
            (is_folder && table_find(&scope->only, name))) &&
           !is_excluded(&scope->exclusions, name, origin, is_folder);
}

/* How a walk would come to a name. */
struct route {
    const char *operand; /* NULL if the name is beneath none */
    struct origin origin;
    bool is_in_scope;
};

/* Folders may overlap, and the first of those that take the name is its operand. */
static struct route route_to(struct scope *scope, const char *name)
{
    struct route route = {0};
    struct string *folder = &scope->folder;
    uint32_t first = UINT32_MAX;
    size_t shared = 0; /* the length of the lowest folder that is also above an operand */

    for (assign(folder, name); go_up(folder);) {
        const struct row *path = table_find(&scope->folders, folder->bytes);

        shared = path && shared == 0 ? folder->length : shared;
        if (path && path->mark && path->mark < first) {
            const char *operand = scope->operands.items[path->mark >> PLACE_SHIFT];
            const struct origin origin = origin_of(scope, operand);
            const bool takes = is_in_scope(scope, name, origin, false);

            route = takes || !route.operand ? (struct route){operand, origin, takes} : route;
            first = takes ? path->mark : first;
        }
    }

    /* Patterns see any other name as if it had been walked from where it leaves the folders. */
    shared += name[shared] == '/';
    const struct origin origin = {shared + strcspn(name + shared, "/"), false};
    return route.operand ? route
                         : (struct route){.is_in_scope = is_in_scope(scope, name, origin, false)};
}

const char *spell_name(struct scope *scope, const char *name)
{
    const struct route route = route_to(scope, name);

    assign(&scope->room, route.operand ? route.operand : "");
    append(&scope->room, *last_component(scope->room.bytes) ? "/" : "");
    append(&scope->room, name + route.origin.length + (name[route.origin.length] == '/'));
    return file_name(scope->room.bytes);
}

/* Examines each component that a walk would have. Gives UNVERIFIED if the name leads somewhere. */
static enum verdict look_for(struct scope *scope, const char *name, struct route route,
                             bool follows)
{
    const int base = scope->run->base.descriptor;
    struct string *path = &scope->path;
    struct stat status;

    for (size_t end = route.origin.length; name[end];) {
        end += 1 + strcspn(name + end + 1, "/");
        assign_bytes(path, name, end);
        if (path_stat(base, path->bytes, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            const bool is_absent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
            return is_absent ? VERDICT_MISSING : VERDICT_UNREADABLE;
        }
        if (S_ISLNK(status.st_mode) &&
            (!follows || path_stat(base, path->bytes, &status, 0) != 0)) {
            return VERDICT_HIDDEN;
        }
    }
    return VERDICT_UNVERIFIED;
}

enum verdict judge_unseen(struct scope *scope, const char *name)
{
    const struct route route = route_to(scope, name);

    if (!route.is_in_scope || !route.operand) {
        return route.is_in_scope ? VERDICT_OUTSIDE : VERDICT_LEFT_OUT;
    }
    if (covers(scope, &scope->unreadable, name, 0)) {
        return VERDICT_UNREADABLE;
    }
    if (covers(scope, &scope->mounts, name, 0)) {
        return VERDICT_HIDDEN;
    }

    /* After a whole walk, a name that still leads somewhere is another's, as by its letter case. */
    const enum verdict verdict =
        scope->has_links || run_is_interrupted()
            ? look_for(scope, name, route, scope->run->options->dereference)
            : VERDICT_MISSING;
    return verdict == VERDICT_UNVERIFIED && !run_is_interrupted() ? VERDICT_MISSING : verdict;
}

bool is_gone(struct scope *scope, const char *name)
{
    const struct route route = route_to(scope, name);
    const bool follows = scope->run->options->dereference || !route.operand;

    return look_for(scope, name, route, follows) == VERDICT_MISSING;
}

bool is_behind_link(struct scope *scope, const char *name)
{
    return !scope->run->options->dereference &&
           look_for(scope, name, route_to(scope, name), false) == VERDICT_HIDDEN;
}

bool is_accepted(struct scope *scope, const char *name)
{
    return covers(scope, &scope->accepted, name, 0);
}

bool is_accepted_by_name(const struct scope *scope, const char *name)
{
    const struct row *path = table_find(&scope->accepted, name);

    return path && path->mark;
}

void use_paths(struct scope *scope, struct table *set, const char *name)
{
    covers(scope, set, name, IS_USED);
}

static void report_unused(struct run *run, const struct table *set, const char *option)
{
    EACH_ROW (path, set) {
        if (path->mark && !(path->mark & IS_USED)) {
            report_error(run, *name_of(path) ? name_of(path) : ".",
                         "--%s found no line or file in scope; spell it as the list does", option);
        }
    }
}

void report_unused_paths(struct scope *scope)
{
    report_unused(scope->run, &scope->only, "only");
    report_unused(scope->run, &scope->accepted, "accept");
}
