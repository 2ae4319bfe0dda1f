#include "sum/options.h"

#include <getopt.h>
#include <limits.h>
#include <strings.h>
#include <unistd.h>

#define SEE_HELP "; see '" PROGRAM " --help'"

static const char usage[] =
    "Usage: " PROGRAM " [OPTION]... [FILE]...\n"
    "  or:  " PROGRAM " --check [OPTION]... [LIST]...\n"
    "  or:  " PROGRAM " --audit LIST | --update LIST [OPTION]... [FOLDER]...\n"
    "Print or check digests of files, as sha256sum does. No FILE, or -, is standard input.\n"
    "\n"
    "  -a, --algorithm NAME     the algorithm (default: sha256)\n"
    "      --list               show every algorithm, with its standing and back end\n"
    "      --salt HEX           for fs-verity: up to 32 bytes\n"
    "      --block-size N       for fs-verity: a power of two, 1024 to 65536 (default: 4096)\n"
    "      --part-size N        for S3: bytes, or with K, M or G; 1K to 5G (default: 8M)\n"
    "  -C, --directory DIR      names of files, but not of lists, are relative to DIR\n"
    "      --files0-from FILE   take the operands from FILE, as find -print0 writes them\n"
    "  -z, --zero               a list's lines end in a zero byte, and escape no name\n"
    "  -j, --threads N          how many to use (default: one for each CPU)\n"
    "      --sequential         read one file at a time, front to back\n"
    "      --no-progress        do not show files, bytes and speed on a terminal\n"
    "      --help, --version\n"
    "\n"
    "Writing a list:\n"
    "  -o, --output LIST        write it to LIST, if every file was read and no digest is lost\n"
    "      --force              even if lines of LIST change or go; or update it in any tree\n"
    "      --tag                name the algorithm in each line (default, but for SHA-2, Dropbox)\n"
    "      --untagged           do not\n"
    "  -b, --binary             put a star before each name\n"
    "  -t, --text               put a space there (default)\n"
    "\n"
    "Trees:\n"
    "  -r, --recursive          list the regular files beneath each folder, in byte order\n"
    "      --audit LIST         name the changed, missing, new and moved files\n"
    "      --update LIST        add to LIST the files that it lacks\n"
    "      --accept PATH        with --update, rename, rewrite or drop lines at or beneath PATH\n"
    "      --dry-run            with --update, say what would be done, and write nothing\n"
    "      --only PATH          audit, update or check only what is at or beneath PATH\n"
    "      --exclude PATTERN    leave out what matches, much as tar does\n"
    "      --exclude-from FILE  likewise for each line of FILE\n"
    "  -x, --one-file-system    leave out other file systems\n"
    "  -L, --dereference        follow links\n"
    "\n"
    "Checking and reporting:\n"
    "  -c, --check              check the files that each LIST names\n"
    "      --expect DIGEST      check one FILE against DIGEST, in hexadecimal or base64\n"
    "      --ignore-missing     pass over files that do not exist\n"
    "      --json               print the verdicts and the totals as lines of JSON\n"
    "      --quiet              print only what is wrong\n"
    "      --status             print no verdicts; the exit status tells\n"
    "      --strict             fail even for a line of MD5, or of PGP's armour\n"
    "      --no-strict          do not fail for a line that cannot be read\n"
    "  -w, --warn               name each improperly formatted line\n";

enum {
    TREES = ACTION_WRITE | ACTION_AUDIT | ACTION_UPDATE,
    LISTS = ACTION_CHECK | ACTION_AUDIT | ACTION_UPDATE,
    CHECKS = ACTION_CHECK | ACTION_EXPECT | ACTION_AUDIT,
    HASHING = TREES | CHECKS,
};

/* If the last of two values won, something that the user gave would be dropped in silence. */
enum takes { NOTHING, ONE_VALUE, SAME_VALUE, LAST_VALUE, VALUES };

/* What else an option needs in order to have any effect. Or that it chooses its one action. */
enum needs { ALONE, CHOOSES, RECURSION, OUTPUT, TARGET, FSVERITY, S3 };

static const struct known {
    const char *name;
    char letter;
    enum takes takes;
    int actions; /* those that heed it */
    enum needs needs;
} known_options[] = {
    {"accept", 0, VALUES, ACTION_UPDATE, ALONE},
    {"algorithm", 'a', SAME_VALUE, HASHING, ALONE},
    {"audit", 0, ONE_VALUE, ACTION_AUDIT, CHOOSES},
    {"binary", 'b', NOTHING, TREES, OUTPUT},
    {"block-size", 0, SAME_VALUE, HASHING, FSVERITY},
    {"check", 'c', NOTHING, ACTION_CHECK, CHOOSES},
    {"dereference", 'L', NOTHING, TREES, RECURSION},
    {"directory", 'C', ONE_VALUE, HASHING, ALONE},
    {"dry-run", 0, NOTHING, ACTION_UPDATE, ALONE},
    {"exclude", 0, VALUES, TREES, ALONE},
    {"exclude-from", 0, VALUES, TREES, ALONE},
    {"expect", 0, ONE_VALUE, ACTION_EXPECT, CHOOSES},
    {"files0-from", 0, ONE_VALUE, TREES | ACTION_CHECK, ALONE},
    {"force", 0, NOTHING, TREES, TARGET},
    {"help", 0, NOTHING, ACTION_HELP, CHOOSES},
    {"ignore-missing", 0, NOTHING, ACTION_CHECK, ALONE},
    {"json", 0, NOTHING, CHECKS | ACTION_UPDATE, ALONE},
    {"list", 0, NOTHING, ACTION_LIST, CHOOSES},
    {"no-progress", 0, NOTHING, HASHING, ALONE},
    {"no-strict", 0, NOTHING, ACTION_CHECK, ALONE},
    {"one-file-system", 'x', NOTHING, TREES, RECURSION},
    {"only", 0, VALUES, LISTS, ALONE},
    {"output", 'o', ONE_VALUE, TREES, ALONE},
    {"part-size", 0, VALUES, HASHING, S3},
    {"quiet", 0, NOTHING, CHECKS | ACTION_UPDATE, ALONE},
    {"recursive", 'r', NOTHING, TREES, ALONE},
    {"salt", 0, SAME_VALUE, HASHING, FSVERITY},
    {"sequential", 0, NOTHING, HASHING, ALONE},
    {"status", 0, NOTHING, CHECKS, ALONE},
    {"strict", 0, NOTHING, CHECKS, ALONE},
    {"tag", 0, NOTHING, TREES, OUTPUT},
    {"text", 't', NOTHING, TREES, OUTPUT},
    {"threads", 'j', LAST_VALUE, HASHING, ALONE},
    {"untagged", 0, NOTHING, TREES, OUTPUT},
    {"update", 0, ONE_VALUE, ACTION_UPDATE, CHOOSES},
    {"version", 0, NOTHING, ACTION_VERSION, CHOOSES},
    {"warn", 'w', NOTHING, CHECKS, ALONE},
    {"zero", 'z', NOTHING, TREES | ACTION_CHECK, ALONE},
};

enum { OPTION_COUNT = sizeof known_options / sizeof *known_options };

/* What was typed for one option. */
struct given {
    int place; /* of its last use among the options, from 1; or 0 */
    const char *value;
    text_array values;
};

/* Requires: there is such an option. */
static struct given get(const struct given *given, const char *name)
{
    for (const struct known *each = known_options; strcmp(each->name, name) != 0; each++) {
        given++;
    }
    return *given;
}

/* ---- Values ---- */

/* 0 unless the text is a number from 1 to `largest`. */
static unsigned long parse_count(const char *text, unsigned long largest)
{
    const unsigned long count = strtoul(text, NULL, 10);

    return text[strspn(text, "0123456789")] == '\0' && count <= largest ? count : 0;
}

/* A link named after one of coreutils' commands must not print the digests of another algorithm. */
static const aeshash_algorithm *algorithm_of_command(const char *name)
{
    char algorithm[] = "sha000";

    if (is_among(" md5sum sha1sum b2sum ", name, strlen(name))) {
        die(name, "that algorithm is not offered, so " PROGRAM " cannot go by this name");
    }
    return is_among(" sha224sum sha256sum sha384sum sha512sum ", name, strlen(name))
               ? find_algorithm(memcpy(algorithm, name, strlen(algorithm)))
               : NULL;
}

static void parse_values(struct options *options, const struct given *given)
{
    const char *algorithm = get(given, "algorithm").value, *threads = get(given, "threads").value;
    const char *block = get(given, "block-size").value, *salt = get(given, "salt").value;
    const text_array part_sizes = get(given, "part-size").values;

    if (algorithm && !(options->algorithm = find_algorithm(algorithm))) {
        die(algorithm, "no such algorithm; see '" PROGRAM " --list'");
    }
    if (threads && !(options->threads = (int)parse_count(threads, FILES_MAX_THREADS))) {
        die(threads, "--threads takes a number from 1 to %d", FILES_MAX_THREADS);
    }
    options->has_fsverity_parameters = block || salt;
    options->block_size =
        block ? parse_count(block, AESHASH_FSVERITY_MAX_BLOCK) : AESHASH_FSVERITY_DEFAULT_BLOCK;
    if (options->block_size < AESHASH_FSVERITY_MIN_BLOCK ||
        options->block_size & (options->block_size - 1)) {
        die(block, "--block-size takes a power of two from %d to %d", AESHASH_FSVERITY_MIN_BLOCK,
            AESHASH_FSVERITY_MAX_BLOCK);
    }
    options->salt_size = salt ? strlen(salt) / 2 : 0;
    if (salt && (options->salt_size > sizeof options->salt ||
                 !parse_hex(options->salt, options->salt_size, salt))) {
        die(salt, "--salt takes up to %zu bytes, as two hexadecimal digits each",
            sizeof options->salt);
    }
    for (size_t i = 0; i < part_sizes.count; i++) {
        const uint64_t size = parse_part_size(part_sizes.items[i]);

        if (size == 0) {
            die(part_sizes.items[i], "--part-size takes from 1K to 5G, in bytes or with K, M or G");
        }
        options->part_size = i == 0 ? size : options->part_size;
        if (size != options->part_size && options->action == ACTION_WRITE) {
            die(NULL, "--part-size can be given only once to write a list");
        }
        PUSH(options->part_sizes, size);
    }
    free(part_sizes.items);
}

/* Of options that exclude each other, the last one holds, as in sha256sum. */
static void parse_choices(struct options *options, const struct given *given)
{
    const int binary = get(given, "binary").place, text = get(given, "text").place;
    const int tag = get(given, "tag").place, untagged = get(given, "untagged").place;
    const int strict = get(given, "strict").place, lenient = get(given, "no-strict").place;
    const int quiet = get(given, "quiet").place, warn = get(given, "warn").place;
    const bool is_lenient = lenient || (options->parser.only_given && get(given, "check").place);

    /* No tagged line has a star or its space, so those overrule a list's own style. */
    const bool is_marked = untagged || ((binary || text) && options->action != ACTION_WRITE);
    options->style.form = tag > untagged ? FORM_TAGGED : is_marked ? FORM_MARKED : FORM_NONE;
    options->style.binary = binary > text;
    if (tag > untagged && text > tag && text > binary) {
        die(NULL, "--tag cannot be used with --text" SEE_HELP);
    }
    options->strictness = strict > lenient ? FAIL_IMPROPER : is_lenient ? FAIL_NO_LINE : FAIL_JUNK;
    options->verbosity = warn > quiet ? SHOW_JUNK : quiet ? SHOW_FAILURES : SHOW_FILES;
    if (get(given, "status").place > (warn > quiet ? warn : quiet)) {
        options->verbosity = SHOW_NOTHING;
    }
}

static void copy_plain_options(struct options *options, const struct given *given)
{
    const char *output = get(given, "output").value;

    options->output = output && descriptor_behind(output) == STDOUT_FILENO ? "-" : output;
    options->directory = get(given, "directory").value;
    options->names_file = get(given, "files0-from").value;
    options->only = get(given, "only").values;
    options->accept = get(given, "accept").values;
    options->patterns = get(given, "exclude").values;
    options->pattern_files = get(given, "exclude-from").values;
    options->recursive = get(given, "recursive").place || options->action & TREES & LISTS;
    options->one_file_system = get(given, "one-file-system").place;
    options->dereference = get(given, "dereference").place;
    options->sequential = get(given, "sequential").place;
    options->progress = !get(given, "no-progress").place && options->verbosity > SHOW_NOTHING;
    options->ignore_missing = get(given, "ignore-missing").place;
    options->json = get(given, "json").place;
    options->force = get(given, "force").place;
    options->dry_run = get(given, "dry-run").place;
    options->parser.zero = options->style.zero = get(given, "zero").place;
    options->parser.given = options->algorithm;
    options->parser.is_picky = options->strictness != FAIL_JUNK;
}

/* ---- Refusals ---- */

/* `chosen` is the name of the option that chose the action, or NULL. */
static void refuse_if_idle(const struct options *options, const struct known *option,
                           const char *chosen)
{
    const enum action action = options->action;
    const char *const lacking[] = {
        [RECURSION] = options->recursive ? NULL : "--recursive",
        [OUTPUT] = action != ACTION_AUDIT || options->output ? NULL : "--output",
        [TARGET] = action == ACTION_UPDATE || writes_to_file(options) ? NULL : "--output",
        [FSVERITY] = action & LISTS || aeshash_is_fsverity(options->algorithm)
                         ? NULL
                         : "--algorithm fsverity-sha256 or fsverity-sha512",
        [S3] = chosen || is_s3(options->algorithm) ? NULL : "--algorithm s3-sha256 or s3-sha512",
    };
    const char *needed = option->actions & action           ? lacking[option->needs]
                         : option->actions == ACTION_UPDATE ? "--update"
                         : chosen                           ? NULL
                         : option->actions & ACTION_AUDIT   ? "--check or --audit"
                                                            : "--check";

    if (needed) {
        die(NULL, "--%s needs %s" SEE_HELP, option->name, needed);
    }
    if (!(option->actions & action)) {
        die(NULL, "--%s cannot be used with --%s" SEE_HELP, option->name, chosen);
    }
}

static void refuse_operands(const struct options *options)
{
    const char *first = options->operands[0];

    if (first && (options->names_file || options->action == ACTION_LIST)) {
        die(first, "no file can be named beside --%s",
            options->names_file ? "files0-from" : "list");
    }
    if (first && options->action == ACTION_EXPECT && options->operands[1]) {
        die(options->operands[1], "--expect checks only one file");
    }

    /* Standard input would be read in place of what the user meant. */
    if (!first && !options->names_file && !(options->action & LISTS) &&
        options->recursive == !options->directory) {
        die(NULL, "%s" SEE_HELP,
            options->recursive                ? "--recursive needs a folder, or --directory"
            : options->action == ACTION_WRITE ? "--directory needs --recursive, or a file"
                                              : "--directory needs a file");
    }
}

/* ---- The command line ---- */

static int key_of(const struct known *option)
{
    return option->letter ? option->letter : UCHAR_MAX + 1 + (int)(option - known_options);
}

/* NULL at the end. getopt's own messages would print the argument unquoted. */
static const struct known *next_option(int argc, char **argv, const struct option *long_options)
{
    const int key = getopt_long(argc, argv, ":a:bC:cj:Lo:rtwxz", long_options, NULL);
    const bool is_wrong = key == '?' || key == ':';

    for (const struct known *each = known_options; each < known_options + OPTION_COUNT; each++) {
        if (is_wrong && key_of(each) == optopt) {
            die(NULL, "--%s %s value" SEE_HELP, each->name, key == ':' ? "needs a" : "takes no");
        }
        if (key_of(each) == key) {
            return each;
        }
    }
    if (is_wrong) {
        die(optopt ? (char[]){'-', (char)optopt, '\0'} : argv[optind - 1],
            "unknown or ambiguous option" SEE_HELP);
    }
    return NULL;
}

/* Returns the name of the option that chose the action, or NULL. --help and --version end it. */
static const char *read_options(struct options *options, struct given *given, int argc, char **argv)
{
    struct option long_options[OPTION_COUNT + 1] = {0};
    const struct known *option;
    const char *chosen = NULL;
    int count = 0;

    for (size_t i = 0; i < OPTION_COUNT; i++) {
        option = &known_options[i];
        long_options[i] = (struct option){option->name, !!option->takes, NULL, key_of(option)};
    }
    while (options->action < ACTION_HELP && (option = next_option(argc, argv, long_options))) {
        struct given *typed = &given[option - known_options];

        if (typed->place &&
            (option->takes == ONE_VALUE ||
             (option->takes == SAME_VALUE && strcasecmp(typed->value, optarg) != 0))) {
            die(NULL, "--%s can be given only once", option->name);
        }
        typed->place = ++count;
        typed->value = optarg;
        if (option->takes == VALUES) {
            PUSH(typed->values, optarg);
        }
        if (option->needs == CHOOSES && (!chosen || option->actions >= ACTION_HELP)) {
            options->action = option->actions;
            options->subject = optarg;
            chosen = option->name;
        }
    }
    return chosen;
}

void options_parse(struct options *options, int argc, char **argv)
{
    const aeshash_algorithm *of_command = algorithm_of_command(last_component(argc ? *argv : ""));
    struct given given[OPTION_COUNT] = {0};

    *options = (struct options){.action = ACTION_WRITE, .algorithm = of_command};
    options->parser.only_given = of_command != NULL;

    const char *chosen = read_options(options, given, argc, argv);
    options->operands = argv + optind;
    if (options->action >= ACTION_HELP) {
        print_text(options->action == ACTION_HELP ? usage : PROGRAM " " AESHASH_VERSION "\n");
        console_exit(EXIT_SUCCESS);
    }
    parse_values(options, given);
    parse_choices(options, given);
    copy_plain_options(options, given);

    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (given[i].place) {
            refuse_if_idle(options, &known_options[i], chosen);
        }
    }
    if (options->json && options->verbosity == SHOW_NOTHING) {
        die(NULL, "--json cannot be used with --status" SEE_HELP);
    }
    if (chosen && options->output && !writes_to_file(options)) {
        die(NULL, "--output needs a file with --%s", chosen);
    }
    refuse_operands(options);
    if (chosen && of_command && options->algorithm != of_command) {
        die(argv[0], "under this name, only %s is checked; run " PROGRAM " by its own name",
            tag_of(of_command));
    }
    if (options->action == ACTION_LIST) {
        list_algorithms();
        console_exit(EXIT_SUCCESS);
    }
}
