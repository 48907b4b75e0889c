/* The part of import.h that tells the user what was wrong with a file that could still be read. */
#include "parsers/core/import.h"

#include <inttypes.h>
#include <math.h>

void skipped_lines_note(SkippedLines *skipped, Input *input)
{
    if (input->last_line_open)
        skipped->last_is_cut = true;
    else if (!skipped->count++)
        skipped->first = input_line_number(input);
}

void import_add_skipped(Import *import, const SkippedLines *skipped)
{
    if (skipped->last_is_cut)
        import_incomplete(import, "its last line is cut short");
    if (!import->skipped.count)
        import->skipped.first = skipped->first;
    import->skipped.count += skipped->count;
}

void import_skip_line(Import *import)
{
    skipped_lines_note(&import->skipped, import->input);
    if (import->skipped.last_is_cut)
        import_incomplete(import, "its last line is cut short");
}

void import_incomplete(Import *import, const char *how)
{
    if (!import->profile->incomplete)
        profile_warn(import->profile, "%s: the file is incomplete: %s", import->input->origin->name,
                     how);
    import->profile->incomplete = true;
}

void import_check_total(Import *import, MetricId metric, double stated, double tolerance)
{
    const Profile *profile = import->profile;
    const double total = profile_total(profile, metric);
    if (!(fabs(total - stated) <= tolerance))
        import_warn(import, "%.*s adds up to %.15g, but the file's own total is %.15g (%s)",
                    TEXT_ARGS(metric_name(profile, metric)), total, stated,
                    unit_name(profile->metrics[metric].unit));
}

void import_warn(Import *import, const char *format, ...)
{
    /* A file of many parts can have the same fault in each. */
    enum { MOST_WARNINGS = 20 };
    if (import->warning_count > MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *warning = import->warning_count++ < MOST_WARNINGS
                        ? string_vformat(format, arguments)
                        : string_copy("further warnings are left out");
    va_end(arguments);
    profile_warn(import->profile, "%s: %s", import->input->origin->name, warning);
    free(warning);
}

void import_report_losses(Import *import)
{
    for (unsigned notice = 1; notice <= LAST_NOTICE; notice *= 2) {
        if (import->input->origin->notices & notice)
            import_warn(import, "%s", notice_text((Notice)notice));
    }
    if (import->input->origin->cut_short)
        import_incomplete(import, "its compressed data ends early");
    if (import->json.ran_out)
        import_incomplete(import, "it ends inside a JSON value");
    if (import->skipped.count == 1)
        import_warn(import, "skipped line %" PRIu64 ", which is not %s", import->skipped.first,
                    import->profile->format);
    else if (import->skipped.count)
        import_warn(import, "skipped %" PRIu64 " lines that are not %s, first line %" PRIu64,
                    import->skipped.count, import->profile->format, import->skipped.first);
}
