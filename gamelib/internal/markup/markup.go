// Package markup keeps a user's text as text in a notebook.
package markup

import (
	"html"
	"strings"
)

// Escape writes s as HTML. It also keeps dollar signs and backslashes from
// opening mathematics, since a typesetter looks for them outside such elements.
func Escape(s string) string {
	s = html.EscapeString(s)
	if strings.ContainsAny(s, `$\`) {
		return `<span class="tex2jax_ignore mathjax_ignore">` + s + "</span>"
	}
	return s
}
