// Writes a heap profile after each of four rounds of work, as 1.pb.gz to 4.pb.gz.
// subscribe keeps more in each round, and loadIndex keeps the same throughout.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var index []byte
var subscribers [][]byte

//go:noinline
func loadIndex() {
	index = make([]byte, 8<<20)
}

//go:noinline
func subscribe() {
	subscribers = append(subscribers, make([]byte, 256<<10))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	runtime.MemProfileRate = 64 << 10
	loadIndex()
	for round := 1; round <= 4; round++ {
		for user := 0; user < 16; user++ {
			subscribe()
		}
		runtime.GC()
		file, err := os.Create(fmt.Sprintf("%d.pb.gz", round))
		check(err)
		check(pprof.WriteHeapProfile(file))
		check(file.Close())
		time.Sleep(time.Second)
	}
}
