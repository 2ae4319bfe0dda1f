#include "sum/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "sum/console.h"

/* The C libraries' defaults run from 128 KiB to 8 MiB. */
enum { STACK_SIZE = 1 << 20 };

int usable_cpus(void)
{
#ifdef __linux__
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);

    return online > 1 ? (int)online : 1;
}

bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;

    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    const int error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

static bool is_free(int descriptor)
{
    return fcntl(descriptor, F_GETFD) < 0;
}

void hold_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        const int wrong_way = descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY;

        if (is_free(descriptor) && open("/dev/null", wrong_way) < 0) {
            die("/dev/null", "%s", strerror(errno));
        }
    }
}

int free_descriptors(int wanted)
{
    const long limit = sysconf(_SC_OPEN_MAX);
    int found = 0;
    int descriptor = 0;

    for (; found < wanted && descriptor != limit; descriptor++) {
        found += is_free(descriptor);
    }

    /* Linux takes milliseconds to grow the table once threads share it, so it grows now. */
    const int highest = fcntl(STDERR_FILENO, F_DUPFD, descriptor - 1);
    if (highest >= 0) {
        close(highest);
    }
    return found;
}
