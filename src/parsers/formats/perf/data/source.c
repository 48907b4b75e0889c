#include "parsers/formats/perf/data/source.h"

#include "parsers/formats/perf/data/sample.h"
#include "parsers/symbols/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Takes over the descriptor. */
static void add_file(Source *source, int fd, uint64_t size)
{
    Origin *whole = source->input->origin;
    Origin *origin = NEW(Origin, 1);
    *origin = (Origin){
        .name = whole->name, .fd = fd, .is_regular = true, .size = size, .error = &source->error};
    whole->size += size;
    Input *input = input_from_fd(origin);
    input->position.kind = POSITION_IN_BYTES;
    ARRAY_PUSH(&source->parts, (Part){{.input = input, .end = STREAM_TO_THE_END}, origin, {0}});
}

/* The build ids that name the samples come after them, so what cannot be sought in is first copied
 * to a file without a name. */
static bool add_copy(Source *source, Input *input)
{
    FILE *copy = tmpfile();
    bool is_written = copy != NULL;
    uint64_t size = 0;
    while (is_written && (input->at < input->end || input_more(input))) {
        const Text window = input_window(input);
        is_written = fwrite(window.at, 1, window.length, copy) == window.length;
        size += window.length;
        input->at = input->end;
    }
    const int fd =
        is_written && fseek(copy, 0, SEEK_SET) == 0 ? fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0) : -1;
    if (fd < 0)
        input_refuse(input,
                     "cannot keep a copy in %s: %s; give the name of an unpacked file instead",
                     P_tmpdir, strerror(errno));
    if (copy)
        fclose(copy);
    if (fd < 0)
        return false;
    /* From here on, the progress is that of reading the copy. */
    input->origin->size = input->origin->bytes_read = 0;
    add_file(source, fd, size);
    if (input->origin->fd >= 0)
        source->path = string_format("/proc/%d/fd/%d", (int)getpid(), fd);
    return true;
}

/* `perf record --threads` writes the header to DIRECTORY/data, and the samples beside it. */
static void add_directory(Source *source, const Input *input)
{
    const char *name = input->origin->name;
    const int directory_length = (int)(text_base_name(text_of(name)).at - name);
    for (int fd = 0; fd >= 0;) {
        char *path = string_format("%.*sdata.%zu", directory_length, name, source->parts.count - 1);
        struct stat status;
        fd = regular_file_open(path, &status);
        if (fd >= 0)
            add_file(source, fd, (uint64_t)status.st_size);
        else
            source->is_unfinished |= access(path, F_OK) == 0;
        free(path);
    }
    /* `perf record --kcore` makes a directory too, but leaves the samples in the first file. */
    if (source->parts.count > 1) {
        free(source->path);
        source->path = string_format("%.*s.", directory_length, name);
    }
}

static void open_file(Source *source, Input *input, const FileHeader *header)
{
    Stream *stream = &source->parts.at[0].stream;
    const Origin *origin = stream->input->origin;
    if (header->size < offsetof(FileHeader, features) || header->data.offset < header->size ||
        header->data.size > UINT64_MAX - header->data.offset) {
        input_refuse(input, "the header of this perf.data is damaged");
        return;
    }
    source->is_unfinished =
        !metadata_read_file(source->metadata, origin->fd, origin->size, header) ||
        !header->data.size;
    if (header->data.size)
        stream->end = header->data.offset + header->data.size;
    stream_skip(stream, header->data.offset);
    if (source->metadata->is_directory && input->origin->is_regular)
        add_directory(source, input);
}

static void offer(Source *source, uint32_t index)
{
    Part *part = &source->parts.at[index];
    if (!stream_next(&part->stream, &part->next))
        return;
    const bool has_time = part->next.type < RECORD_FIRST_OF_PERF;
    heap_push(&source->heap, has_time ? -(double)record_time(source->metadata, &part->next) : 0,
              index);
}

void source_open(Source *source, Input *input, Metadata *metadata)
{
    *source = (Source){.input = input, .metadata = metadata, .part_to_refill = NONE};
    FileHeader header = {0};
    const Text start = input_peek(input, PIPE_HEADER_SIZE);
    source->is_other_byte_order = text_starts(start, "2ELIFREP");
    source->is_pipe_mode = word_at(start, 1) == PIPE_HEADER_SIZE;
    const size_t header_size = source->is_pipe_mode ? PIPE_HEADER_SIZE : sizeof header;
    if (!source->is_other_byte_order && !text_starts(start, "PERFILE2"))
        input_refuse(input, "this is not a perf.data: it does not start with PERFILE2");
    else if (input_peek(input, header_size).length < header_size)
        input_refuse(input, "this perf.data is incomplete: it ends within its header");
    if (input_failed(input))
        return;
    memcpy(&header, input->at, header_size);
    if (header.size < sizeof header)
        memset(header.features, 0, sizeof header.features);

    const bool is_plain_file = input->origin->is_regular && !input->beneath;
    if (is_plain_file)
        source->path = string_copy(input->origin->name);
    if (is_plain_file || source->is_pipe_mode)
        ARRAY_PUSH(&source->parts, (Part){.stream = {.input = input, .end = STREAM_TO_THE_END}});
    else if (!add_copy(source, input))
        return;
    if (source->is_pipe_mode)
        stream_skip(&source->parts.at[0].stream, PIPE_HEADER_SIZE);
    else if (!source->is_other_byte_order)
        open_file(source, input, &header);
    for (uint32_t index = 0; source->parts.count > 1 && index < source->parts.count; index++)
        offer(source, index);
}

bool source_next(Source *source, DataRecord *record)
{
    if (source->parts.count == 1)
        return stream_next(&source->parts.at[0].stream, record);
    if (source->part_to_refill != NONE)
        offer(source, source->part_to_refill);
    source->part_to_refill = source->heap.count ? heap_pop(&source->heap).id : NONE;
    if (source->part_to_refill != NONE)
        *record = source->parts.at[source->part_to_refill].next;
    return source->part_to_refill != NONE;
}

void source_report(Source *source)
{
    Origin *whole = source->input->origin;
    ARRAY_EACH (part, &source->parts) {
        if (part->origin) {
            whole->bytes_read += part->origin->bytes_read;
            part->origin->bytes_read = 0;
        }
    }
    if (source->error.message)
        error_set(whole->error, "%s", source->error.message);
}

void source_close(Source *source)
{
    ARRAY_EACH (part, &source->parts) {
        stream_free(&part->stream);
        if (part->origin) {
            input_free(part->stream.input);
            close(part->origin->fd);
            free(part->origin);
        }
    }
    ARRAY_FREE(&source->parts);
    ARRAY_FREE(&source->heap);
    free(source->path);
    error_clear(&source->error);
}
