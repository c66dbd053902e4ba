package main

import (
	"github.com/spf13/cobra"

	"github.com/grundybook/grundybook/kernel/internal/worker/sessionworker"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:    "worker",
		Short:  "Run cells for the process that started this one",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(*cobra.Command, []string) error { return sessionworker.Serve(nil) },
	})
}
