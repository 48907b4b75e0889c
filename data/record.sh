#!/bin/bash
# Records the sample profiles again: data/record.sh [FORMAT...] (default: all of them).
set -euo pipefail

data=$(cd "$(dirname "$0")" && pwd)
formats=(ghc-json ghc-prof ghc-eventlog ghc-timings gprof perf-script perf-data pprof callgrind
    v8-cpuprofile v8-heapprofile v8-log trace-event ninja-log pstats folded speedscope jfr massif
    heaptrack dhat ghc-hp stackprof bpftrace
    flame-svg pprof-legacy go-stacks jstack memray pyinstrument)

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

build_gateway() {
    gcc "${cflags[@]}" -o gateway programs/gateway.c
}

build_threads() {
    gcc "${cflags[@]}" -pthread -o threads programs/threads.c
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
    ./search 30 2 +RTS -l
    pack plain.eventlog <search.eventlog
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
    build_threads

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

# The optional sections after the samples describe the host. This cuts them off and clears their bits.
save_without_features() {
    local offset size
    read -r offset size < <(od -An -tu8 -j40 -N16 "$1.data")
    head -c $((offset + size)) "$1.data" >"$out/$2"
    dd if=/dev/zero of="$out/$2" bs=1 seek=72 count=32 conv=notrunc status=none
}

record_perf_data() {
    build_calc
    perf_record tiny -e cpu-clock:u -F 99 -g ./calc 1000
    save_without_features tiny calc.perf.data
    perf_record unwound -e cpu-clock/freq=99/u -e page-faults/period=20/u --switch-events \
        --call-graph dwarf,256 ./calc 500
    save_without_features unwound dwarf.perf.data
}

record_pprof() {
    (cd programs && go build -trimpath -o ../server server.go)
    ./server
    cp cpu.pb.gz heap.pb.gz "$out"
    (cd programs && go build -trimpath -o ../feed feed.go)
    mkdir "$out/series"
    (cd "$out/series" && "$scratch/feed")
}

record_callgrind() {
    build_calc
    valgrind -q --tool=callgrind --callgrind-out-file="$out/calc.callgrind" ./calc 20
    valgrind -q --tool=callgrind --callgrind-out-file=detailed.out --cache-sim=yes \
        --dump-instr=yes --collect-jumps=yes ./calc 20
    pack calc-detailed.callgrind <detailed.out
    valgrind -q --tool=cachegrind --cachegrind-out-file=cachegrind.out --cache-sim=yes ./calc 20
    pack calc.cachegrind <cachegrind.out
}

record_v8_cpuprofile() {
    node --cpu-prof --cpu-prof-dir="$out" --cpu-prof-name=routes.cpuprofile programs/routes.js
    node --cpu-prof --cpu-prof-dir=workers programs/workers.js
    # Node names the files CPU.DATE.TIME.PID.THREAD.SEQUENCE.cpuprofile; thread 0 is the main one.
    mkdir "$out/workers"
    local file thread
    for file in workers/*; do
        thread=$(cut -d. -f5 <<<"$file")
        mv "$file" "$out/workers/thread-$thread.cpuprofile"
    done
}

record_v8_heapprofile() {
    node --heap-prof --heap-prof-interval=16384 --heap-prof-dir="$out" \
        --heap-prof-name=routes.heapprofile programs/routes.js
}

record_v8_log() {
    node --prof --no-logfile-per-isolate --logfile=v8.log programs/routes.js
    node --prof-process --preprocess v8.log >v8.json
    # Leave out Node's own source text and its 40,000 unsampled C++ symbols, renumbering the rest.
    jq -c '
        def sampled: .ticks[].s | .[range(0; length; 2)] | select(. >= 0);
        ([sampled, (.code | to_entries[] | select(.value.type != "CPP").key)] | unique) as $kept
        | (sampled, .functions[].codes[]) |= (. as $old | $kept | bsearch($old))
        | .code |= [.[$kept[]]]
        | (.scripts[] | values).source = ""
    ' v8.json | pack routes.v8log.json
}

build_geometry() {
    cd programs/geometry
    rm -f .ninja_log ./*.o
    ninja -j2
}

record_trace_event() {
    build_geometry
    mkdir "$out/geometry"
    cp ./*.json .ninja_log "$out/geometry"
}

record_ninja_log() {
    build_geometry
    touch sine_table.h
    ninja -j2
    cp .ninja_log "$out/rebuilt.ninja_log"
}

record_pstats() {
    /usr/bin/python3 -m cProfile -o "$out/anagrams.pstats" programs/anagrams.py
}

record_folded() {
    py-spy record --format raw --nolineno -o "$out/anagrams.folded" -- \
        /usr/bin/python3 programs/anagrams.py
}

record_speedscope() {
    py-spy record --format speedscope -o "$out/anagrams.speedscope.json" -- \
        /usr/bin/python3 programs/anagrams.py
}

record_jfr() {
    # The stock settings would also record the environment and the system properties.
    local events=+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=10ms
    events+=,+jdk.ObjectAllocationSample#enabled=true,+jdk.ObjectAllocationSample#throttle=100/s
    events+=,+jdk.ObjectAllocationSample#stackTrace=true
    javac -d classes programs/Ledger.java
    java -Xmx64m -cp classes "-XX:StartFlightRecording:filename=ledger.jfr,settings=none,$events" \
        bank.Ledger

    events=+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=10ms
    local event
    for event in JavaMonitorEnter JavaMonitorWait ThreadPark ThreadSleep SocketRead FileWrite \
        FileForce GarbageCollection GCPhasePause; do
        events+=,+jdk.$event#enabled=true,+jdk.$event#stackTrace=true
    done
    javac -d classes programs/Depot.java
    java -XX:+UseG1GC -cp classes \
        "-XX:StartFlightRecording:filename=depot.jfr,settings=none,$events" depot.Depot
    cp ledger.jfr depot.jfr "$out"
}

record_massif() {
    build_orders v1
    valgrind -q --tool=massif --massif-out-file=orders.massif v1/orders 100
    cp orders.massif "$out"
}

record_dhat() {
    build_gateway
    valgrind -q --tool=dhat --dhat-out-file=gateway.dhat.json ./gateway
    cp gateway.dhat.json "$out"
}

record_ghc_hp() {
    build_search
    ./search 300 20 +RTS -hc -L80 -i0.05
    cp search.hp "$out/stacks.hp"
    ./search 300 20 +RTS -hy -i0.05
    cp search.hp "$out/types.hp"
}

record_heaptrack() {
    build_orders v1
    rm -f orders.heaptrack.*
    heaptrack -o orders.heaptrack v1/orders 700
    cp orders.heaptrack.* "$out"
    build_gateway
    rm -f gateway.heaptrack.*
    heaptrack -o gateway.heaptrack ./gateway
    cp gateway.heaptrack.* "$out"
}

record_stackprof() {
    ruby programs/queens.rb cpu 10 >"$out/queens-cpu.json"
    ruby programs/queens.rb wall 9 >"$out/queens-wall.json"
    ruby programs/queens.rb object 5 | pack queens-object.json
}

record_bpftrace() {
    build_calc
    # The program has to outlive bpftrace, which looks the symbols up as it exits.
    ./calc 100000 &
    trap 'kill $!' EXIT
    bpftrace -o "$out/calc.txt" \
        -e "profile:hz:199 /pid == $!/ { @[ustack] = count(); } interval:ms:500 { exit(); }"
}

record_flame_svg() {
    py-spy record -o anagrams.svg -- /usr/bin/python3 programs/anagrams.py
    # The script is the larger part, and holds no figures.
    perl -0pe 's|<script.*</script>||s' anagrams.svg >"$out/anagrams.svg"
}

run_stuck() {
    (cd programs && go build -trimpath -o ../stuck stuck.go)
    ./stuck
}

record_pprof_legacy() {
    run_stuck
    cp goroutine.txt heap.txt mutex.txt "$out"
    build_orders v1
    LD_PRELOAD=libprofiler.so.0 CPUPROFILE="$out/orders.cpu" v1/orders 300
    LD_PRELOAD=libtcmalloc.so.4 HEAPPROFILE=tcmalloc v1/orders 100
    cp tcmalloc.0001.heap "$out/tcmalloc.heap"
    rm -f jeprof.*
    LD_PRELOAD=libjemalloc.so.2 MALLOC_CONF=prof:true,prof_final:true,lg_prof_sample:12 v1/orders 100
    cp jeprof.*.heap "$out/jemalloc.heap"
}

record_go_stacks() {
    run_stuck
    cp stacks.txt "$out"
}

record_jstack() {
    javac -d classes programs/Deadlock.java
    java -Xmx64m -cp classes Deadlock &
    trap 'kill $!' EXIT
    for _ in 1 2; do
        sleep 3
        jstack -l $!
    done | pack deadlock.txt
}

record_memray() {
    memray run -q -f -o anagrams.bin programs/anagrams.py
    memray transform csv -f -o anagrams.csv anagrams.bin
    sed -E 's#;/[^;|]*/lib/python#;/usr/lib/python#g' anagrams.csv | pack anagrams.csv
}

record_pyinstrument() {
    local renderer
    for renderer in json session; do
        pyinstrument -i 0.05 -r $renderer -o anagrams.$renderer programs/anagrams.py
        sed -E 's#/[^"\\]*/(lib/python|bin)#/usr/\1#g; s#"sys_prefixes": [^]]*#"sys_prefixes": [#' \
            anagrams.$renderer | pack anagrams.$renderer
    done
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
