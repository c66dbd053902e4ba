// The worker that can compile cells. The kernel builds it in the user's cache.
//
// Only this program imports package plugin, which makes a program larger and
// slower to start.
package main

import (
	"log"
	"plugin"

	"github.com/grundybook/grundybook/kernel/internal/worker/sessionworker"
)

func main() { log.Fatal(sessionworker.Serve(open)) }

func open(file, name string) (any, error) {
	p, err := plugin.Open(file)
	if err != nil {
		return nil, err
	}
	return p.Lookup(name)
}
