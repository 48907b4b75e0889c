#!/bin/bash
# Records the sample profiles again: data/record.sh [FORMAT...] (default: all of them).
set -euo pipefail

data=$(cd "$(dirname "$0")" && pwd)
formats=(ghc-json ghc-prof ghc-eventlog ghc-timings gprof perf-script perf-data)

# Profilers write paths into their output, so everything runs in one neutral directory.
scratch=/tmp/flametop-data
cflags=(-g -fno-omit-frame-pointer "-fdebug-prefix-map=$scratch=.")

# Each record_* function runs in $scratch and writes its samples to $out.

pack() {
    gzip -9n >"$out/$1.gz"
}

build_search() {
    ghc -v0 -O -prof -fprof-auto-top -eventlog -rtsopts -iprograms/search -outputdir search.o \
        -o search programs/search/Main.hs
}

build_calc() {
    gcc "${cflags[@]}" -o calc programs/calc.c "$@"
}

# build_orders DIRECTORY [FLAG...]
build_orders() {
    mkdir -p "$1"
    g++ "${cflags[@]}" -o "$1/orders" programs/orders.cpp "${@:2}"
}

record_ghc_json() {
    build_search
    ./search 1200 80 +RTS -pj
    cp search.prof "$out/demo.prof.json"
}

record_ghc_prof() {
    build_search
    ./search 1200 80 +RTS -p
    cp search.prof "$out/demo.prof"
    ./search 1200 80 +RTS -P
    cp search.prof "$out/demo-detailed.prof"
    ./search 1200 80 +RTS -pa
    pack demo-all.prof <search.prof
    ./search 2 1 +RTS -p -V1
    cp search.prof "$out/zero-ticks.prof"
}

record_ghc_eventlog() {
    build_search
    ./search 300 20 +RTS -p -l-au
    cp search.eventlog "$out/time.eventlog"
    ./search 300 20 +RTS -p -hc -i0.05 -l-au
    pack heap.eventlog <search.eventlog
}

record_ghc_timings() {
    local ghc=(ghc -O -fforce-recomp -ddump-timings -outputdir ../../timings.o -no-link Main.hs)
    cd programs/search
    "${ghc[@]}" >"$out/build.log" 2>&1
    "${ghc[@]}" -ddump-to-file -dumpdir "$out/search" >timings.log 2>&1
}

record_gprof() {
    build_calc -pg
    ./calc 5000
    gprof calc >"$out/full.txt"
    gprof -b -p calc >"$out/flat.txt"
    gprof -b -q calc >"$out/graph.txt"
}

# perf_record NAME OPTION... COMMAND...
perf_record() {
    perf record -q --no-buildid-cache -o "$1.data" "${@:2}"
}

record_perf_script() {
    build_orders v1
    build_orders v2 -DAFTER
    build_calc
    gcc "${cflags[@]}" -pthread -o threads programs/threads.c

    perf_record before -e cpu-clock:u -F 997 -g v1/orders 700
    perf_record after -e cpu-clock:u -F 997 -g v2/orders 700
    perf_record calc -e cpu-clock:u -F 199 -g ./calc 2000
    perf_record no-call-chains -e cpu-clock:u -F 199 ./calc 2000
    perf_record threads -e cpu-clock -F 499 -g ./threads
    perf_record two-events -e cpu-clock/freq=199/u -e page-faults/period=200/u -g ./threads

    local name
    for name in before after; do
        perf script -i "$name.data" | pack "$name.txt"
    done
    for name in calc no-call-chains threads two-events; do
        perf script -i "$name.data" >"$out/$name.txt"
    done
}

record_perf_data() {
    build_calc
    perf_record tiny -e cpu-clock:u -F 99 -g ./calc 1000
    # The optional sections after the samples describe the host. Cut them off and clear their bits.
    local offset size
    read -r offset size < <(od -An -tu8 -j40 -N16 tiny.data)
    head -c $((offset + size)) tiny.data >"$out/calc.perf.data"
    dd if=/dev/zero of="$out/calc.perf.data" bs=1 seek=72 count=32 conv=notrunc status=none
}

(($#)) || set -- "${formats[@]}"
for format; do
    if [[ " ${formats[*]} " != *" $format "* ]]; then
        echo "record.sh: unknown format '$format'; choose from: ${formats[*]}" >&2
        exit 2
    fi
done

mkdir -p "$scratch"
if [[ -L $scratch || ! -O $scratch ]]; then
    echo "record.sh: $scratch is not your own directory" >&2
    exit 1
fi
cp -rp "$data/programs" "$scratch"

for format; do
    echo "Recording $format" >&2
    out=$scratch/out/$format
    rm -rf "$out"
    mkdir -p "$out"
    (
        cd "$scratch"
        "record_${format//-/_}" >/dev/null
    )
    # Only a complete recording replaces the old samples.
    mkdir -p "$data/$format"
    cp -r "$out/." "$data/$format"
done
