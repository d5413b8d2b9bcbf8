"""The headers, functions and macros that the system provides to a C program."""

from __future__ import annotations

from typing import Final

HEADERS: Final = frozenset(
    """assert complex ctype dirent dlfcn endian errno fcntl float getopt glob inttypes io limits
    locale malloc math memory poll process pthread regex sched search semaphore setjmp signal
    stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads time
    unistd wchar windows""".split()  # noqa: SIM905
)

_FUNCTIONS: Final = frozenset(
    """abort abs accept access alarm asprintf assert atexit atof atoi atol basename bind bsearch
    calloc ceil chdir chmod clock close connect cos creat ctime daemon dirname dup err error errx
    execl execv exit exp fclose fflush fgetc fgets floor fopen fork fprintf fputc fputs fread free
    fscanf fseek fstat ftell fwrite getc getchar getcwd getenv getline getopt getpid gets
    gettimeofday gmtime index ioctl isalnum isalpha isdigit isspace kill link listen localtime log
    longjmp lseek malloc memchr memcmp memcpy memmove memset mkdir mktime mmap open pause perror
    pipe poll pow printf putc putchar puts qsort raise rand random read realloc realpath recv
    remove rename rewind round scanf select send setenv setjmp shutdown signal sin sleep snprintf
    socket sprintf sqrt srand sscanf stat strcasecmp strcat strchr strcmp strcpy strdup strerror
    strftime strlcat strlcpy strlen strncasecmp strncat strncmp strncpy strndup strnlen strptime
    strrchr strsep strstr strtod strtok strtol strtoul sync system time tolower toupper unlink
    usleep vasprintf vfprintf vprintf vsnprintf wait warn write""".split()  # noqa: SIM905
)

MACROS: Final = frozenset(
    """AF_INET AF_INET6 AF_UNIX AF_UNSPEC DBL_DIG DBL_MAX DBL_MAX_EXP FD_CLOEXEC FLT_RADIX INFINITY
    NAN O_APPEND O_CLOEXEC O_CREAT O_DIRECTORY O_DSYNC O_EXCL O_NOCTTY O_NOFOLLOW O_NONBLOCK
    O_RDONLY O_RDWR O_SYNC O_TRUNC O_WRONLY PF_INET PF_INET6 PRId32 PRId64 PRIu32 PRIu64 PRIx32
    PRIx64 SHUT_RD SHUT_RDWR SHUT_WR SOCK_CLOEXEC SOCK_NONBLOCK STDERR_FILENO STDIN_FILENO
    STDOUT_FILENO S_IRGRP S_IROTH S_IRUSR S_ISDIR S_ISLNK S_ISREG S_IWGRP S_IWOTH S_IWUSR S_IXGRP
    S_IXOTH S_IXUSR""".split()  # noqa: SIM905
)
"""The standard macros that portable code often tests for, to define its own if they are absent."""


def has_function(name: str) -> bool:
    """Whether libc has the function, so that a project's own is likely to be a fallback."""
    return name in _FUNCTIONS or name.startswith("pthread_")
