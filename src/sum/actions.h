/* The command's actions. Each exits when it is done, so its state is never freed. */
#ifndef AESHASH_SUM_ACTIONS_H
#define AESHASH_SUM_ACTIONS_H

#include "sum/compare/compare.h"

_Noreturn void write_list(struct scope *scope);
_Noreturn void check_lists(struct scope *scope);
_Noreturn void check_expected(struct scope *scope);
_Noreturn void audit_tree(struct scope *scope);
_Noreturn void update_list(struct scope *scope);

#endif
