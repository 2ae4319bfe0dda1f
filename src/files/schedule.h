/*
 * Holds the unfinished jobs, and deals them out in stints. No thread keeps a file between stints,
 * so files go to whichever threads are free. The engine's lock guards all of this.
 */
#ifndef AESHASH_FILES_SCHEDULE_H
#define AESHASH_FILES_SCHEDULE_H

#include "files/stint.h"

struct schedule {
    struct queue waiting; /* These are not yet open. */
    struct queue ready;   /* These are open, and in no stint. Those that have begun come first. */

    /* These count descriptors. Files that are being opened count too. */
    int files, file_limit;
    int folders, folder_limit;
    int most_files;
    struct descriptor_survey descriptors;

    int cpus;         /* Long files are shared out among so many threads. */
    int long_in_hand; /* So many of those are in stints. */
    int askers;
    struct files_progress progress;
    struct disk disk;
    struct spread spread;
};

/* `most_files` may be open at once. With one, nothing is read ahead. */
void schedule_init(struct schedule *schedule, int cpus, int most_files);

/* Frees what it still holds, except for the jobs. */
void schedule_abandon(struct schedule *schedule);

/* Whether a job from this folder, which may be NULL, could be added now. */
bool schedule_has_room(const struct schedule *schedule, const struct files_folder *folder);

/* Takes the job, until it is finished. */
void schedule_add(struct schedule *schedule, struct job *job);

/* Fills in the next stint. Returns false if there is nothing to do for now. */
bool schedule_take(struct schedule *schedule, struct stint *stint);

/* Takes back a stint that has run. */
void schedule_hand_in(struct schedule *schedule, const struct stint *stint);

/* Whether there is enough to do to repay waking another thread. */
bool schedule_wants_help(const struct schedule *schedule);

/* Counts what has been read of a job that the owner hashes by itself, and may finish it. */
void schedule_count(struct schedule *schedule, struct job *job);

#endif
