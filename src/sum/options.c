#include "sum/options.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

#include "sum/console.h"
#include "sum/line.h"
#include "sum/pool.h"
#include "sum/system.h"

#define SEE_HELP "; see '" PROGRAM " --help'"

const char version[] = PROGRAM " " AESHASH_VERSION;

const char usage[] =
    "Usage: " PROGRAM " [OPTION]... [FILE]...\n"
    "Print or check digests of files, as sha256sum does. No FILE, or -, is standard input.\n"
    "\n"
    "  -a, --algorithm NAME    the digest (default: sha256)\n"
    "      --list              show every digest, with its standing and back end\n"
    "      --salt HEX          for fs-verity: up to 32 bytes\n"
    "      --block-size N      for fs-verity: a power of two, 1024 to 65536 (default: 4096)\n"
    "      --files0-from FILE  take the names from FILE, as find -print0 writes them\n"
    "  -j, --threads N         how many to use (default: one for each CPU)\n"
    "      --sequential        one file at a time, front to back, for spinning disks\n"
    "      --no-progress       do not show files, bytes and speed on a terminal\n"
    "      --help, --version\n"
    "\n"
    "Writing a list:\n"
    "  -r, --recursive         the regular files beneath each folder, in byte order\n"
    "      --tag               name the digest in each line (default, but for plain SHA-2)\n"
    "      --untagged          do not\n"
    "  -b, --binary            put a star before each name\n"
    "  -t, --text              put a space there (default)\n"
    "  -z, --zero              end lines with a zero byte, and escape no name\n"
    "\n"
    "Checking lists:\n"
    "  -c, --check             each FILE is a list; check the files that it names\n"
    "      --ignore-missing    pass over files that do not exist\n"
    "      --quiet             do not print OK for each file\n"
    "      --status            print no verdicts; the exit status tells\n"
    "      --strict            fail if a line is improperly formatted\n"
    "  -w, --warn              name each such line";

enum {
    OPTION_BLOCK_SIZE = UCHAR_MAX + 1,
    OPTION_FILES0_FROM,
    OPTION_HELP,
    OPTION_IGNORE_MISSING,
    OPTION_LIST,
    OPTION_NO_PROGRESS,
    OPTION_QUIET,
    OPTION_SALT,
    OPTION_SEQUENTIAL,
    OPTION_STATUS,
    OPTION_STRICT,
    OPTION_TAG,
    OPTION_UNTAGGED,
    OPTION_VERSION,
};

static const char short_options[] = ":a:bcj:rtwz";

static const struct option long_options[] = {
    {"algorithm", required_argument, NULL, 'a'},
    {"binary", no_argument, NULL, 'b'},
    {"block-size", required_argument, NULL, OPTION_BLOCK_SIZE},
    {"check", no_argument, NULL, 'c'},
    {"files0-from", required_argument, NULL, OPTION_FILES0_FROM},
    {"help", no_argument, NULL, OPTION_HELP},
    {"ignore-missing", no_argument, NULL, OPTION_IGNORE_MISSING},
    {"list", no_argument, NULL, OPTION_LIST},
    {"no-progress", no_argument, NULL, OPTION_NO_PROGRESS},
    {"quiet", no_argument, NULL, OPTION_QUIET},
    {"recursive", no_argument, NULL, 'r'},
    {"salt", required_argument, NULL, OPTION_SALT},
    {"sequential", no_argument, NULL, OPTION_SEQUENTIAL},
    {"status", no_argument, NULL, OPTION_STATUS},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"tag", no_argument, NULL, OPTION_TAG},
    {"text", no_argument, NULL, 't'},
    {"threads", required_argument, NULL, 'j'},
    {"untagged", no_argument, NULL, OPTION_UNTAGGED},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"warn", no_argument, NULL, 'w'},
    {"zero", no_argument, NULL, 'z'},
    {NULL, 0, NULL, 0},
};

/* What matters only until all options have been seen. */
struct seen {
    const char *for_writing, *for_checking, *for_trees; /* the last option of each kind */
    bool tag, untagged, text_after_tag;
};

/* 0 unless the text is a number from 1 to `largest`. */
static unsigned long parse_count(const char *text, unsigned long largest)
{
    const unsigned long count = strtoul(text, NULL, 10);

    return text[strspn(text, "0123456789")] == '\0' && count <= largest ? count : 0;
}

static const struct algorithm *parse_digest(const char *text)
{
    const struct algorithm *digest = algorithm_find(text);

    if (!digest) {
        die(text, "no such digest; see '" PROGRAM " --list'");
    }
    return digest;
}

static int parse_threads(const char *text)
{
    const int threads = (int)parse_count(text, MAX_THREADS);

    if (threads == 0) {
        die(text, "--threads takes a number from 1 to %d", MAX_THREADS);
    }
    return threads;
}

static uint64_t parse_block_size(const char *text)
{
    const unsigned long size = parse_count(text, MAX_TREE_BLOCK);

    if (size < MIN_TREE_BLOCK || (size & (size - 1)) != 0) {
        die(text, "--block-size takes a power of two from %d to %d", MIN_TREE_BLOCK,
            MAX_TREE_BLOCK);
    }
    return size;
}

static size_t parse_salt(uint8_t *salt, const char *text)
{
    const size_t digits = strlen(text);

    if (digits % 2 != 0 || digits / 2 > MAX_SALT_SIZE || !parse_hex(salt, digits / 2, text)) {
        die(text, "--salt takes up to %d bytes, as two hexadecimal digits each", MAX_SALT_SIZE);
    }
    return digits / 2;
}

static bool apply_writing_option(struct options *options, struct seen *seen, int option)
{
    switch (option) {
    case 'b':
    case 't':
        options->style.binary = option == 'b';
        seen->text_after_tag = option == 't';
        return true;
    case OPTION_TAG:
    case OPTION_UNTAGGED:
        seen->tag = option == OPTION_TAG;
        seen->untagged = !seen->tag;
        seen->text_after_tag = false;
        return true;
    case 'r':
        options->recursive = true;
        return true;
    case 'z':
        options->style.zero = true;
        return true;
    default:
        return false;
    }
}

static bool apply_checking_option(struct options *options, int option)
{
    switch (option) {
    case OPTION_STATUS:
        options->verbosity = SHOW_NOTHING;
        return true;
    case OPTION_QUIET:
        options->verbosity = SHOW_FAILURES;
        return true;
    case 'w':
        options->verbosity = SHOW_JUNK;
        return true;
    case OPTION_IGNORE_MISSING:
        options->ignore_missing = true;
        return true;
    case OPTION_STRICT:
        options->strict = true;
        return true;
    default:
        return false;
    }
}

static bool apply_tree_option(struct options *options, int option)
{
    switch (option) {
    case OPTION_BLOCK_SIZE:
        options->tree.block_size = parse_block_size(optarg);
        return true;
    case OPTION_SALT:
        options->tree.salt_size = parse_salt(options->salt, optarg);
        return true;
    default:
        return false;
    }
}

static bool apply_general_option(struct options *options, int option)
{
    switch (option) {
    case 'a':
        options->digest = parse_digest(optarg);
        return true;
    case 'c':
        options->action = ACTION_CHECK;
        return true;
    case 'j':
        options->threads = parse_threads(optarg);
        return true;
    case OPTION_FILES0_FROM:
        options->names_file = optarg;
        return true;
    case OPTION_NO_PROGRESS:
        options->progress = false;
        return true;
    case OPTION_SEQUENTIAL:
        options->sequential = true;
        return true;
    default:
        return false;
    }
}

/* NULL if there is no such option. */
static const char *long_name(int option)
{
    const struct option *known = long_options;

    while (known->name && known->val != option) {
        known++;
    }
    return known->name;
}

/* getopt's own messages would print the argument unquoted. */
static _Noreturn void refuse_option(int option, const char *last_argument)
{
    const char letter[] = {'-', (char)optopt, '\0'};

    if (long_name(optopt)) {
        die(NULL, "--%s %s value" SEE_HELP, long_name(optopt),
            option == ':' ? "needs a" : "takes no");
    }
    die(optopt ? letter : last_argument, "unknown or ambiguous option" SEE_HELP);
}

static void refuse_conflicts(const struct options *options, const struct seen *seen)
{
    const bool checking = options->action == ACTION_CHECK;

    if (checking && seen->for_writing) {
        die(NULL, "--%s cannot be used with --check" SEE_HELP, seen->for_writing);
    }
    if (!checking && seen->for_checking) {
        die(NULL, "--%s needs --check" SEE_HELP, seen->for_checking);
    }
    if (!checking && seen->for_trees && !algorithm_is_merkle(options->digest)) {
        die(NULL, "--%s needs --algorithm fsverity-sha256 or fsverity-sha512", seen->for_trees);
    }
    if (seen->tag && seen->text_after_tag) {
        die(NULL, "--tag cannot be used with --text" SEE_HELP);
    }
    if (options->names_file && options->operands[0]) {
        die(options->operands[0], "no file can be named beside --files0-from");
    }
}

void options_parse(struct options *options, int argc, char **argv)
{
    const int cpus = usable_cpus();
    struct seen seen = {0};

    *options = (struct options){
        .digest = parse_digest("sha256"),
        .tree = {.block_size = DEFAULT_TREE_BLOCK, .salt = options->salt},
        .threads = cpus < MAX_THREADS ? cpus : MAX_THREADS,
        .progress = true,
        .verbosity = SHOW_FILES,
    };
    for (int option; (option = getopt_long(argc, argv, short_options, long_options, NULL)) >= 0;) {
        if (option == OPTION_HELP || option == OPTION_VERSION || option == OPTION_LIST) {
            options->action = option == OPTION_HELP      ? ACTION_HELP
                              : option == OPTION_VERSION ? ACTION_VERSION
                                                         : ACTION_LIST;
            return;
        }
        if (apply_writing_option(options, &seen, option)) {
            seen.for_writing = long_name(option);
        } else if (apply_checking_option(options, option)) {
            seen.for_checking = long_name(option);
        } else if (apply_tree_option(options, option)) {
            seen.for_trees = long_name(option);
        } else if (!apply_general_option(options, option)) {
            refuse_option(option, argv[optind - 1]);
        }
    }
    options->operands = argv + optind;
    refuse_conflicts(options, &seen);

    options->style.tagged = seen.tag || (!seen.untagged && !algorithm_is_drop_in(options->digest));
    options->threads = options->sequential ? 1 : options->threads;
    options->progress = options->progress && options->verbosity > SHOW_NOTHING;
}
