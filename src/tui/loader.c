#include "tui/loader.h"

#include "base/job.h"
#include "parsers/input/ahead.h"

typedef struct {
    Job job;
    const Loader *loader;
    const Watcher *watcher; /* Of the profile's own load. */
    Profile *base;
    Error error;
    atomic_bool has_failed;
} BaseLoad;

static bool watch_base(void *context, const Progress *progress)
{
    BaseLoad *load = context;
    while (!cancel_requested() && progress->wait_for >= 0 &&
           !job_sleep(&load->job, progress->wait_for))
        continue;
    return !cancel_requested();
}

static void read_base(void *context)
{
    BaseLoad *load = context;
    const Watcher watcher = {watch_base, load};
    load->base = load->loader->load_base(load->loader->context, load->watcher ? &watcher : NULL,
                                         &load->error);
    load->has_failed = !load->base;
    ahead_share_cores(false);
}

/* Without its base, the profile is not worth waiting for. */
static bool watch_profile(void *context, const Progress *progress)
{
    const BaseLoad *load = context;
    return !load->has_failed && load->watcher->poll_ui(load->watcher->context, progress);
}

Profile *loader_read(const Loader *loader, const Watcher *watcher, Profile **base, Error *error)
{
    *base = NULL;
    if (!loader->load_base)
        return loader->load(loader->context, watcher, error);
    if (loader->reads_base_first) {
        *base = loader->load_base(loader->context, NULL, error);
        Profile *profile = *base ? loader->load(loader->context, watcher, error) : NULL;
        if (!profile) {
            profile_free(*base);
            *base = NULL;
        }
        return profile;
    }
    BaseLoad load = {.loader = loader, .watcher = watcher};
    /* The load that ends first leaves its core to the other. */
    ahead_share_cores(true);
    job_start(&load.job, read_base, &load);
    const Watcher both = {watch_profile, &load};
    Profile *profile = loader->load(loader->context, watcher ? &both : NULL, error);
    ahead_share_cores(false);
    const Progress waiting = {.name = "the base", .wait_for = load.job.owner_fd};
    const bool gives_up =
        watcher && !load.has_failed && !(profile && watch_profile(&load, &waiting));
    if (gives_up)
        job_cancel(&load.job);
    job_join(&load.job);
    if (!load.base && !(gives_up && error->message)) {
        error_clear(error);
        error_set(error, "%s", load.error.message);
    }
    error_clear(&load.error);
    if (profile && load.base) {
        *base = load.base;
        return profile;
    }
    profile_free(profile);
    profile_free(load.base);
    return NULL;
}
