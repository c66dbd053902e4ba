//go:build !linux

package search

func huge[T any]([]T) {}
