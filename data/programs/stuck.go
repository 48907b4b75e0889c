// Leaks goroutines, contends for a lock, and then writes the runtime's profiles as text.
package main

import (
	"context"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"
)

type till struct {
	lock     sync.Mutex
	receipts [][]byte
}

//go:noinline
func (t *till) charge() {
	t.lock.Lock()
	t.receipts = append(t.receipts, make([]byte, 1<<20))
	time.Sleep(5 * time.Millisecond)
	t.lock.Unlock()
}

//go:noinline
func notify(t *till, unread chan<- int) {
	t.charge()
	unread <- 1
}

func save(profile string, debug int, name string) {
	file, err := os.Create(name)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	if err := pprof.Lookup(profile).WriteTo(file, debug); err != nil {
		log.Fatal(err)
	}
}

func main() {
	runtime.SetMutexProfileFraction(1)
	shared, unread := new(till), make(chan int)
	for _, tenant := range []string{"acme", "acme", "acme", "globex"} {
		pprof.Do(context.Background(), pprof.Labels("tenant", tenant), func(context.Context) {
			go notify(shared, unread)
		})
	}
	time.Sleep(time.Second)
	runtime.GC()
	save("goroutine", 1, "goroutine.txt")
	save("goroutine", 2, "stacks.txt")
	save("heap", 1, "heap.txt")
	save("mutex", 1, "mutex.txt")
	runtime.KeepAlive(shared)
}
