executable('runnable', 'runnable.c', dependencies: testing)
