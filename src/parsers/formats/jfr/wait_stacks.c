#include "parsers/formats/jfr/wait_stacks.h"

/* The ends of the names of methods in which a thread waits to be given work, or for other threads
 * to finish theirs. None of them runs a task. BlockingQueue.take() is not among them, since that is
 * also how a request waits for a database connection. */
static const char *const idle_methods[] = {
    "ThreadPoolExecutor.getTask", /* The JDK's and Tomcat's. */
    ".awaitTermination",
    "ForkJoinPool.awaitWork",
    "java.lang.Thread.join",
    "ReferenceQueue.remove",
    "ServerSocket.accept",
    "ServerSocketChannelImpl.accept",
    "QueuedThreadPool$Runner.idleJobPoll", /* Jetty */
    "ReservedThread.reservedWait",
    "ManagedSelector.select",
    "EventExecutor.takeTask", /* Netty */
    "NioEventLoop.select",
    "NioIoHandler.select",
    "epoll.Native.epollWait",
    "CoroutineScheduler$Worker.park", /* Kotlin */
    "StandardServer.await",           /* Tomcat's main thread. */
};

/* The starts of the names of functions that show why a sampled thread is not running. */
static const struct {
    const char *start;
    WaitReason reason;
} blocking_functions[] = {
    {"ObjectMonitor::enter", WAIT_MONITOR},
    {"java.lang.Object.wait", WAIT_NOTIFY},
    {"jdk.internal.misc.Unsafe.park", WAIT_PARK},
    {"sun.misc.Unsafe.park", WAIT_PARK},
    {"java.lang.Thread.sleep", WAIT_SLEEP},
    {"java.net.SocketInputStream.read", WAIT_SOCKET_READ},
    {"sun.nio.ch.NioSocketImpl.read", WAIT_SOCKET_READ},
    {"sun.nio.ch.SocketChannelImpl.read", WAIT_SOCKET_READ},
    {"java.net.SocketOutputStream.write", WAIT_SOCKET_WRITE},
    {"sun.nio.ch.NioSocketImpl.write", WAIT_SOCKET_WRITE},
    {"sun.nio.ch.SocketChannelImpl.write", WAIT_SOCKET_WRITE},
    {"java.io.FileInputStream.read", WAIT_FILE_READ},
    {"java.io.RandomAccessFile.read", WAIT_FILE_READ},
    {"sun.nio.ch.FileChannelImpl.read", WAIT_FILE_READ},
    {"java.io.FileOutputStream.write", WAIT_FILE_WRITE},
    {"java.io.RandomAccessFile.write", WAIT_FILE_WRITE},
    {"sun.nio.ch.FileChannelImpl.write", WAIT_FILE_WRITE},
    {"java.io.FileDescriptor.sync", WAIT_FILE_SYNC},
    {"sun.nio.ch.FileChannelImpl.force", WAIT_FILE_SYNC},
};

static WaitClues read_function(const Import *import, FunctionId id)
{
    const Function function = import_known_function(import, id);
    const Text name = import_text(import, function.name);
    const bool is_java = function.file != EMPTY_STRING;
    const bool is_jdks = text_starts(name, "java.") || text_starts(name, "jdk.") ||
                         text_starts(name, "sun.") || text_starts(name, "com.sun.jmx.");
    WaitClues clues = {.is_known = true,
                       .has_own_code = (is_java && !is_jdks) || text_is(name, "[truncated]")};
    for (size_t i = 0; i < COUNT_OF(idle_methods); i++)
        clues.is_idle |= text_ends(name, idle_methods[i]);
    for (size_t i = 0; i < COUNT_OF(blocking_functions); i++) {
        if (text_starts(name, blocking_functions[i].start))
            clues.reason = blocking_functions[i].reason;
    }
    return clues;
}

static WaitClues clues_of_function(WaitStacks *stacks, const Import *import, FunctionId function)
{
    ARRAY_EXTEND(&stacks->of_function, (size_t)function + 1, 0);
    if (!stacks->of_function.at[function].is_known)
        stacks->of_function.at[function] = read_function(import, function);
    return stacks->of_function.at[function];
}

WaitClues wait_stacks_read(WaitStacks *stacks, const Import *import, TraceId trace)
{
    ARRAY_EXTEND(&stacks->of_trace, (size_t)trace + 1, 0);
    WaitClues *clues = &stacks->of_trace.at[trace];
    if (clues->is_known)
        return *clues;
    const Profile *profile = import->profile;
    StackId stack = import_stack_of_trace(import, trace);
    *clues = (WaitClues){.is_known = true, .has_own_code = stack == ROOT};
    for (; stack != ROOT; stack = stack_parent(&profile->stacks, stack)) {
        const WaitClues frame =
            clues_of_function(stacks, import, stack_function(&profile->stacks, stack));
        clues->is_idle |= frame.is_idle;
        clues->has_own_code |= frame.has_own_code;
        if (clues->reason == WAIT_BLOCKED)
            clues->reason = frame.reason;
    }
    return *clues;
}

void wait_stacks_free(WaitStacks *stacks)
{
    ARRAY_FREE(&stacks->of_function);
    ARRAY_FREE(&stacks->of_trace);
}
