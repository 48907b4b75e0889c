// Serves made-up requests, then writes cpu.pb.gz and heap.pb.gz.
// renderResponse churns through memory, remember retains it and hashPassword only burns CPU.
package main

import (
	"log"
	"os"
	"runtime"
	"runtime/pprof"
)

var cache = map[int][]byte{}

func mix(hash uint64) uint64 {
	return (hash ^ hash>>31) * 0x9e3779b97f4a7c15
}

//go:noinline
func hashPassword(user int) uint64 {
	hash := uint64(user)
	for round := 0; round < 100000; round++ {
		hash = mix(hash)
	}
	return hash
}

//go:noinline
func renderResponse(token uint64) string {
	page := ""
	for row := uint64(0); row < 100; row++ {
		page += "<tr><td>" + string(rune('a'+(token+row)%26)) + "</td><td>in stock</td></tr>"
	}
	return page
}

//go:noinline
func remember(user int, page string) {
	entry := make([]byte, 16<<10)
	copy(entry, page)
	cache[user] = entry
}

//go:noinline
func handleRequest(user int) {
	remember(user, renderResponse(hashPassword(user)))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func create(name string) *os.File {
	file, err := os.Create(name)
	check(err)
	return file
}

func main() {
	runtime.MemProfileRate = 64 << 10
	cpu, heap := create("cpu.pb.gz"), create("heap.pb.gz")

	check(pprof.StartCPUProfile(cpu))
	for user := 0; user < 4000; user++ {
		handleRequest(user)
	}
	pprof.StopCPUProfile()

	runtime.GC()
	check(pprof.WriteHeapProfile(heap))
	check(cpu.Close())
	check(heap.Close())
}
