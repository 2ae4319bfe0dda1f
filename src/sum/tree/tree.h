/* Which files a run takes. */
#ifndef AESHASH_SUM_TREE_H
#define AESHASH_SUM_TREE_H

#include "sum/name_table.h"
#include "sum/run/run.h"

/* ---- exclude.c: the patterns of --exclude ---- */

/* They start as zeros. */
struct exclusions {
    struct pattern *items;
    size_t count, room;
    struct string whole, folder;
};

/* Takes the options' patterns. Exits with a message if a file of them cannot be read. */
void exclusions_read(struct exclusions *exclusions, struct run *run);

/* The operand through which a path was reached. */
struct origin {
    size_t length; /* The operand's plain name is so many of the path's first bytes. */
    bool dotted;   /* Patterns see "./" before the path, as tar would name it. */
};

/*
 * Whether a pattern matches a run of the plain path's components. The run starts no higher than the
 * operand's last component, unless the pattern spells the operand out.
 */
bool is_excluded(struct exclusions *exclusions, const char *path, struct origin origin,
                 bool is_folder);

/*
 * ---- scope.c: which names a run is about. is_in_scope() is the one test, for the names that a
 * walk finds and for those that a list holds. Names are plain.
 */

struct scope {
    struct run *run;
    struct exclusions exclusions;
    struct table only, accepted, folders; /* sets of paths, with the folders above them */
    ARRAY(char *) operands;               /* the folders, as they were typed; "" is the base */

    /* What the walks could not see into. Links may be many, so they are looked for when needed. */
    struct table unreadable, mounts;
    bool has_links;

    /* The real paths of the run's own files, which get no line. Each may be NULL. */
    char *source, *target, *standard_output;
    struct string room, path, folder;
};

/* The scope must stay where it is from now on. */
void scope_start(struct scope *scope, struct run *run);
void scope_add_folder(struct scope *scope, const char *typed);
void scope_add_path(struct scope *scope, struct table *set, const char *typed);

/* How patterns see the names beneath an operand, as it was typed. */
struct origin origin_of(struct scope *scope, const char *operand);

/* Whether --only and --exclude let a file in, or let a walk enter a folder. */
bool is_in_scope(struct scope *scope, const char *name, struct origin origin, bool is_folder);

/* The name as a walk of the folders spells it. It lasts until the next call on the scope. */
const char *spell_name(struct scope *scope, const char *name);

/* The verdict of a listed name that no walk has found. Only a file that is gone is MISSING. */
enum verdict judge_unseen(struct scope *scope, const char *name);

/* Whether the file of a name that is out of scope is gone. */
bool is_gone(struct scope *scope, const char *name);

/* Whether a name is a link, or leads through one, that a walk would not follow. */
bool is_behind_link(struct scope *scope, const char *name);

/* Whether a path of --accept is the name or a folder above it; and whether it is the name. */
bool is_accepted(struct scope *scope, const char *name);
bool is_accepted_by_name(const struct scope *scope, const char *name);

/* Notes that the set's paths at and above a name have served. One that never does fails the run. */
void use_paths(struct scope *scope, struct table *set, const char *name);
void report_unused_paths(struct scope *scope);

/* ---- finder.c: walks folders, and finds the files that are in scope ---- */

/*
 * Gives `found` each file beneath a folder, by the name that a list gives it, and notes in the
 * scope where the walk stopped. An unreadable folder fails the run.
 */
void find_files(struct scope *scope, const char *folder,
                void (*found)(void *user, const char *name, const struct files_entry *entry),
                void *user);

/* Whether an unlisted file is the run's own, or a temporary file, which is then counted. */
bool excuse_file(struct scope *scope, const char *name);

/* Fails the run, and returns true, unless the error says only that the file is to be left out. */
bool report_file_error(struct run *run, const struct result *result);

void mention_left_out(const struct run *run);

#endif
