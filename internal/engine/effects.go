package engine

// Effects are what a cell does to a notebook's names. Each list is sorted, and
// a method is spelled Type.Method.
type Effects struct {
	// Defines lists what the cell declares or imports.
	Defines []string `json:"defines,omitempty"`
	// Reads lists the names of earlier cells that it uses: directly, through the
	// functions that it calls, and through code that values hold.
	Reads []string `json:"reads,omitempty"`
	// Changes lists the variables of earlier cells that it may assign or mutate,
	// by any of those ways or through an alias. Reads includes them.
	Changes []string `json:"changes,omitempty"`
	// Needs lists earlier cells by index: for each name in Reads, the last one
	// that defines it and those that have changed it since.
	Needs []int `json:"needs,omitempty"`
	// Invalid says that the cell does not compile where it stands. The lists are
	// then guessed from its words.
	Invalid bool `json:"invalid,omitempty"`
}
