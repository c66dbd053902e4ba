package worker

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/internal/engine"
)

const (
	memoryEnv = "GRUNDYBOOK_MEMORY_LIMIT"
	outputEnv = "GRUNDYBOOK_OUTPUT_LIMIT"

	defaultOutput = 4 << 20
	leastMemory   = 64 << 20
	assumedMemory = 8 << 30 // of a machine that does not say
)

func (o *Options) setDefaults() (err error) {
	o.Mode = cmp.Or(o.Mode, engine.Auto)
	if o.Context == nil {
		o.Context = context.Background()
	}
	if o.Log == nil {
		o.Log = io.Discard
	}
	if o.Memory == 0 {
		if o.Memory, err = MemoryLimit(); err != nil {
			return err
		}
	}
	if o.Output == 0 {
		o.Output, err = sizeFromEnv(outputEnv, defaultOutput, 1)
	}
	return err
}

// MemoryLimit returns the number of bytes that a worker may use by default.
func MemoryLimit() (int64, error) {
	return sizeFromEnv(memoryEnv, cmp.Or(machineMemory(), assumedMemory)/2, leastMemory)
}

func sizeFromEnv(name string, fallback, least int64) (int64, error) {
	text := os.Getenv(name)
	if text == "" {
		return fallback, nil
	}
	n, ok := parseSize(text)
	if !ok {
		return 0, fmt.Errorf("%s is %q, which is not a size such as 500M or 8G", name, text)
	}
	if n < least {
		return 0, fmt.Errorf("%s is %q, but must be at least %s", name, text, FormatSize(least))
	}
	return n, nil
}

// parseSize reads a number of bytes, such as 4096, 500M, 1.5GB or 8GiB. Units
// are powers of 1024.
func parseSize(text string) (int64, bool) {
	text = strings.ToUpper(strings.TrimSpace(text))
	number := strings.TrimRight(text, "KMGTIB ")
	unit := strings.TrimSpace(text[len(number):])
	x, err := strconv.ParseFloat(number, 64)
	for _, u := range []string{"", "K", "M", "G", "T"} {
		if unit == u || unit == u+"B" || u != "" && unit == u+"IB" {
			return int64(x), err == nil && x >= 0 && x < 1<<62
		}
		x *= 1024
	}
	return 0, false
}

// FormatSize writes a number of bytes for people.
func FormatSize(n int64) string {
	x, units := float64(n), []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for x >= 1024 && len(units) > 1 {
		x, units = x/1024, units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(x, 'f', 1, 64), ".0") + " " + units[0]
}
