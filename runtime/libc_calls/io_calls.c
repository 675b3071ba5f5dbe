/* libc's input and output functions, counted by the bytes that they transfer. */
#include "libc_calls/ranges.h"

static ssize_t count_transfer(ssize_t result, const void *buffer, enum access_kind kind) {
    if (result > 0)
        count_range(buffer, (size_t)result, kind);
    return result;
}

static ssize_t count_vectors(ssize_t result, const struct iovec *vectors, int count,
                             enum access_kind kind) {
    if (result <= 0)
        return result;
    count_read(vectors, (size_t)count * sizeof *vectors);
    size_t left_bytes = (size_t)result;
    for (int index = 0; index < count; index++) {
        size_t part_bytes = min_u64(left_bytes, vectors[index].iov_len);
        count_range(vectors[index].iov_base, part_bytes, kind);
        left_bytes -= part_bytes;
    }
    return result;
}

INTERPOSE ssize_t read(int fd, void *buffer, size_t size_bytes) {
    return count_transfer(NEXT(read)(fd, buffer, size_bytes), buffer, ACCESS_WRITE);
}

INTERPOSE ssize_t write(int fd, const void *buffer, size_t size_bytes) {
    return count_transfer(NEXT(write)(fd, buffer, size_bytes), buffer, ACCESS_READ);
}

INTERPOSE ssize_t pread(int fd, void *buffer, size_t size_bytes, off_t offset) {
    return count_transfer(NEXT(pread)(fd, buffer, size_bytes, offset), buffer, ACCESS_WRITE);
}

INTERPOSE ssize_t pwrite(int fd, const void *buffer, size_t size_bytes, off_t offset) {
    return count_transfer(NEXT(pwrite)(fd, buffer, size_bytes, offset), buffer, ACCESS_READ);
}

/* The same in libc, but another library may stand in for either name alone. */
INTERPOSE ssize_t pread64(int fd, void *buffer, size_t size_bytes, off64_t offset) {
    return count_transfer(NEXT(pread64)(fd, buffer, size_bytes, offset), buffer, ACCESS_WRITE);
}

INTERPOSE ssize_t pwrite64(int fd, const void *buffer, size_t size_bytes, off64_t offset) {
    return count_transfer(NEXT(pwrite64)(fd, buffer, size_bytes, offset), buffer, ACCESS_READ);
}

INTERPOSE ssize_t readv(int fd, const struct iovec *vectors, int count) {
    return count_vectors(NEXT(readv)(fd, vectors, count), vectors, count, ACCESS_WRITE);
}

INTERPOSE ssize_t writev(int fd, const struct iovec *vectors, int count) {
    return count_vectors(NEXT(writev)(fd, vectors, count), vectors, count, ACCESS_READ);
}

INTERPOSE ssize_t recv(int fd, void *buffer, size_t size_bytes, int flags) {
    ssize_t result = NEXT(recv)(fd, buffer, size_bytes, flags);
    if (result > 0) /* MSG_TRUNC reports more than the buffer took */
        count_write(buffer, min_u64((size_t)result, size_bytes));
    return result;
}

INTERPOSE ssize_t send(int fd, const void *buffer, size_t size_bytes, int flags) {
    return count_transfer(NEXT(send)(fd, buffer, size_bytes, flags), buffer, ACCESS_READ);
}

INTERPOSE size_t fread(void *buffer, size_t element_bytes, size_t count, FILE *stream) {
    size_t result = NEXT(fread)(buffer, element_bytes, count, stream);
    count_write(buffer, result * element_bytes);
    return result;
}

INTERPOSE size_t fwrite(const void *buffer, size_t element_bytes, size_t count, FILE *stream) {
    size_t result = NEXT(fwrite)(buffer, element_bytes, count, stream);
    count_read(buffer, result * element_bytes);
    return result;
}

static void count_string(const char *text, enum access_kind kind) {
    size_t length = NEXT(strlen)(text);
    count_range(text, length + 1, kind);
}

INTERPOSE char *fgets(char *buffer, int size_bytes, FILE *stream) {
    char *line = NEXT(fgets)(buffer, size_bytes, stream);
    if (line)
        count_string(line, ACCESS_WRITE);
    return line;
}

INTERPOSE char *__fgets_chk(char *buffer, size_t capacity_bytes, int size_bytes, FILE *stream) {
    char *line = NEXT(__fgets_chk)(buffer, capacity_bytes, size_bytes, stream);
    if (line)
        count_string(line, ACCESS_WRITE);
    return line;
}

INTERPOSE int fputs(const char *text, FILE *stream) {
    count_string(text, ACCESS_READ);
    return libc.fputs(text, stream);
}

INTERPOSE int puts(const char *text) {
    count_string(text, ACCESS_READ);
    return libc.puts(text);
}

static ssize_t read_line(char **line, size_t *capacity_bytes, int delimiter, FILE *stream) {
    ssize_t length = NEXT(getdelim)(line, capacity_bytes, delimiter, stream);
    if (length > 0)
        count_write(*line, (size_t)length + 1);
    return length;
}

ALIAS_OF(read_line)
ssize_t getdelim(char **line, size_t *capacity_bytes, int delimiter, FILE *stream);

/* Optimised programs call this for getline. */
ALIAS_OF(read_line)
ssize_t __getdelim(char **line, size_t *capacity_bytes, int delimiter, FILE *stream);

INTERPOSE ssize_t getline(char **line, size_t *capacity_bytes, FILE *stream) {
    /* Old libraries use the name for functions of their own, with other parameters. */
    if (!is_same_module((void *)NEXT(getline), (void *)libc.__fgets_chk))
        return libc.getline(line, capacity_bytes, stream);
    return read_line(line, capacity_bytes, '\n', stream);
}
