#include "parsers/formats/jfr/kinds.h"

const EventMeaning event_meanings[OTHER_EVENT] = {
    [EXECUTION] = {"jdk.ExecutionSample", "samples", UNIT_COUNT, OTHER_FIELD, .clock = "time"},
    [CPU_TIME] = {"jdk.CPUTimeSample", "cpu_samples", UNIT_COUNT, OTHER_FIELD, .clock = "cpu"},
    [WALL_CLOCK] = {"profiler.WallClockSample", "wall_samples", UNIT_COUNT, FIELD_SAMPLES,
                    .clock = "wall"},
    [ALLOCATION] = {"jdk.ObjectAllocationSample", "alloc", UNIT_BYTES, FIELD_WEIGHT, .clock = NULL},
    /* The object that opens a thread's allocation buffer stands for all of that buffer. */
    [NEW_BUFFER] = {"jdk.ObjectAllocationInNewTLAB", "alloc", UNIT_BYTES, FIELD_TLAB_SIZE,
                    .clock = NULL},
    [OUTSIDE_BUFFER] = {"jdk.ObjectAllocationOutsideTLAB", "alloc", UNIT_BYTES,
                        FIELD_ALLOCATION_SIZE, .clock = NULL},
    [NATIVE_ALLOCATION] = {"profiler.Malloc", "native_alloc", UNIT_BYTES, FIELD_SIZE,
                           .clock = NULL},
    [NATIVE_FREE] = {.type = "profiler.Free"},

    [MONITOR_ENTER] = {"jdk.JavaMonitorEnter", .reason = WAIT_MONITOR, FIELD_MONITOR_CLASS},
    [NATIVE_LOCK] = {"profiler.NativeLock", .reason = WAIT_NATIVE_LOCK, OTHER_FIELD},
    [MONITOR_WAIT] = {"jdk.JavaMonitorWait", .reason = WAIT_NOTIFY, FIELD_MONITOR_CLASS},
    [PARK] = {"jdk.ThreadPark", .reason = WAIT_PARK, FIELD_PARKED_CLASS},
    [SLEEP] = {"jdk.ThreadSleep", .reason = WAIT_SLEEP, OTHER_FIELD},
    [SOCKET_READ] = {"jdk.SocketRead", .reason = WAIT_SOCKET_READ, FIELD_HOST},
    [SOCKET_WRITE] = {"jdk.SocketWrite", .reason = WAIT_SOCKET_WRITE, FIELD_HOST},
    [FILE_READ] = {"jdk.FileRead", .reason = WAIT_FILE_READ, FIELD_PATH},
    [FILE_WRITE] = {"jdk.FileWrite", .reason = WAIT_FILE_WRITE, FIELD_PATH},
    [FILE_FORCE] = {"jdk.FileForce", .reason = WAIT_FILE_SYNC, FIELD_PATH},
    [GC_PAUSE] = {.type = "jdk.GCPhasePause"},

    [COLLECTION] = {.type = "jdk.GarbageCollection"},
    [SETTING] = {.type = "jdk.ActiveSetting"},
    [JVM_INFORMATION] = {.type = "jdk.JVMInformation"},
    [LOST_SAMPLES] = {.type = "jdk.CPUTimeSamplesLost"},
};
