#include "sum/tree/tree.h"

#include <errno.h>

void find_files(struct scope *scope, const char *folder,
                void (*found)(void *user, const char *name, const struct files_entry *entry),
                void *user)
{
    struct run *run = scope->run;
    const struct files_walk_rules rules = {run->options->dereference,
                                           run->options->one_file_system};
    const struct origin origin = origin_of(scope, folder);
    struct string room = {0};
    const bool is_walked = !*folder || is_in_scope(scope, plain_name(&room, folder), origin, true);
    const bool is_plain = strlen(folder) == origin.length; /* Then so is every path beneath it. */
    struct files_walk *walk = or_die(files_walk_new(run->base.descriptor, folder, &rules));

    if (names_closed_descriptor(&run->base, folder)) {
        die(folder, "%s", error_text(ENOENT));
    }
    for (const struct files_entry *entry;
         is_walked && !run_is_interrupted() && (entry = files_walk_next(walk));) {
        const enum files_kind kind = entry->kind;
        const char *plain = is_plain ? entry->path : plain_name(&room, entry->path);

        scope->has_links |= kind == FILES_LINK;
        if (kind == FILES_BAD_FOLDER) {
            run_fail_in_order(run, *entry->path ? entry->path : ".", entry->error);
            scope_add_path(scope, &scope->unreadable, plain);
        } else if (kind == FILES_MOUNT) {
            scope_add_path(scope, &scope->mounts, plain);
        } else if (!is_in_scope(scope, plain, origin, kind == FILES_FOLDER)) {
            files_walk_skip(walk);
        } else if (kind != FILES_FOLDER) {
            use_paths(scope, &scope->only, plain);
            run->totals.links += kind == FILES_LINK;
            run->totals.specials += kind == FILES_SPECIAL;
            if (kind == FILES_FILE) {
                found(user, file_name(entry->path), entry);
            }
        }
    }
    files_walk_free(walk);
    free(room.bytes);
}

bool excuse_file(struct scope *scope, const char *name)
{
    struct base *base = &scope->run->base;
    const bool is_temporary = is_temporary_name(last_component(name));

    scope->run->totals.temporaries += is_temporary;
    return is_temporary || is_entry_at(base, name, scope->source) ||
           is_entry_at(base, name, scope->target) ||
           is_entry_at(base, name, scope->standard_output);
}

bool report_file_error(struct run *run, const struct result *result)
{
    run->totals.specials += result->error == FILES_IS_SPECIAL;
    if (result->error == FILES_IS_SPECIAL || result->error == FILES_IS_ELSEWHERE) {
        return false;
    }
    report_error(run, result->name, "%s", error_text(result->error));
    return true;
}

void mention_left_out(const struct run *run)
{
    const uintmax_t links = run->totals.links, specials = run->totals.specials;
    const uintmax_t temporaries = run->totals.temporaries;
    const bool follows = run->options->dereference;

    if (!shows(run, run->failed ? SHOW_FAILURES : SHOW_FILES)) {
        return;
    }
    if (links > 0 || specials > 0) {
        complain(NULL, "left out %ju %slink%s and %ju special file%s%s", links,
                 follows ? "dangling " : "", plural(links), specials, plural(specials),
                 links > 0 && !follows ? "; --dereference follows links" : "");
    }
    if (temporaries > 0) {
        complain(NULL, "left out %ju temporary file%s of another run, named " TEMPORARY_PREFIX "*",
                 temporaries, plural(temporaries));
    }
}
