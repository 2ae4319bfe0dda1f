/* The reports of --check's jobs. Each list gives entries and junk lines, and then its end. */
#ifndef AESHASH_SUM_VERDICT_H
#define AESHASH_SUM_VERDICT_H

#include "sum/job.h"
#include "sum/options.h"

void verdicts_start(const struct options *given);

/* The job has a file's name, and `expected`. */
job_report report_entry;

/* These have the list's name, `line_number` and `remark`. */
job_report report_junk, report_remark;

/* This has the list's name, and any error in reading it. */
job_report report_end_of_list;

/* After the last report. */
bool all_lists_passed(void);

#endif
