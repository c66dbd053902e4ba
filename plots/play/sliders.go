package play

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/plot"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/progress"
	"github.com/grundybook/grundybook/plots"
	"github.com/grundybook/grundybook/plots/internal/caption"
)

const (
	mostSettings   = 512
	mostFrameBytes = 8 << 20 // of all the frames, before they are packed

	fewerSettings = "offer fewer settings, or show less in each"
)

// A Control sets one parameter of the function given to [Sliders].
type Control struct {
	name, kind string
	labels     []string // of the settings, or of a subset's members
	values     []any
	start      int
}

// Range is a slider for an int from first to last inclusive.
func Range(name string, first, last int) Control {
	caption.Require(first <= last, "the slider %q cannot run from %d down to %d", name, first, last)
	caption.Limit(int(min(uint(last-first), mostSettings))+1, mostSettings, "settings", fewerSettings)
	var values []any
	for i := range last - first + 1 {
		values = append(values, first+i)
	}
	c := Choice(name, values...)
	c.kind = "range"
	return c
}

// Choice is a button for each of some values, which must suit the parameter.
// A button shows its value as fmt.Sprint does, so a named game shows its name.
func Choice(name string, values ...any) Control {
	caption.Require(len(values) > 0, "the choice %q has nothing to choose from", name)
	c := Control{name: name, kind: "choice", values: slices.Clone(values)}
	for _, v := range values {
		c.labels = append(c.labels, caption.Short(fmt.Sprint(v), 60))
	}
	return c
}

// Switch is a button for a bool, which starts off.
func Switch(name string) Control {
	return Control{kind: "subset", labels: []string{name}, values: []any{false, true}}
}

// Subset is a button for each of up to 9 numbers. The parameter is a []int of
// those that are pressed, in the order given; it may be empty, and starts as
// the first alone. Each number doubles the count of settings.
func Subset(name string, members ...int) Control {
	caption.Require(len(members) > 0, "the subset %q has nothing to choose from", name)
	caption.Limit(len(members), 9, "numbers in a subset", fewerSettings)
	c := Control{name: name, kind: "subset", start: 1}
	sets := [][]int{{}}
	for _, n := range members {
		c.labels = append(c.labels, fmt.Sprint(n))
		for _, set := range sets {
			sets = append(sets, append(slices.Clone(set), n))
		}
	}
	for _, set := range sets {
		c.values = append(c.values, set)
	}
	return c
}

// At returns the control starting at the given value, such as 7, "Kayles",
// true or []int{1, 3, 4}.
func (c Control) At(value any) Control {
	c.start = slices.IndexFunc(c.values, func(v any) bool { return reflect.DeepEqual(v, value) })
	caption.Require(c.start >= 0, "the control %q has no setting %v", c.title(), value)
	return c
}

func (c Control) title() string {
	if c.name == "" && len(c.labels) == 1 {
		return c.labels[0]
	}
	return c.name
}

// A frame is one result at one setting: an image, some HTML, or plain text.
type frame struct {
	SVG  string `json:"svg,omitempty"`
	HTML string `json:"html,omitempty"`
	Text string `json:"text,omitempty"` // which describes an image
}

// Sliders returns a figure, table or text that follows some controls. The
// function show takes one parameter for each control, and returns what to show;
// several results are shown one above another.
//
// It is called now, once for each setting. There may be up to 512 settings,
// whose results must compress to 200 KB. Where it refuses a setting other than
// the first with one of gamelib's errors, the reason is shown in its place; a
// failed assertion is never hidden.
func Sliders(show any, controls ...Control) *Board {
	f := reflect.ValueOf(show)
	settings := checkControls(f, controls)
	task := progress.Start("drawing each setting", int64(settings))
	defer task.End()
	var descriptions []map[string]any
	first, stride := 0, 1
	for _, c := range controls {
		descriptions = append(descriptions,
			map[string]any{"name": c.name, "kind": c.kind, "labels": c.labels, "start": c.start, "stride": stride})
		first, stride = first+c.start*stride, stride*len(c.values)
	}
	frames, picture := framesOf(call(f, controls, first))
	all, size := make([][]frame, settings), 0
	for i := range all {
		task.Report(int64(i))
		all[i] = frames
		if i != first {
			all[i] = attempt(f, controls, i)
		}
		for _, fr := range all[i] {
			size += len(fr.SVG) + len(fr.HTML) + len(fr.Text)
		}
		caption.Limit(size, mostFrameBytes, "bytes of figures and text", fewerSettings)
	}
	data := map[string]any{"controls": descriptions, "bulk": pack(all, fewerSettings), "title": "", "help": ""}
	return &Board{picture: picture, parts: []string{"unpack", "sliders"}, data: data}
}

// checkControls returns the number of settings.
func checkControls(f reflect.Value, controls []Control) int {
	caption.Require(f.Kind() == reflect.Func && !f.IsNil(),
		"Sliders needs a function first, such as func(width int) *plots.Figure")
	t := f.Type()
	caption.Require(len(controls) > 0, "Sliders needs a control, such as play.Range(\"width\", 2, 20)")
	caption.Require(t.NumIn() == len(controls), "the function has %s, but there are %s",
		caption.Count(t.NumIn(), "parameter"), caption.Count(len(controls), "control"))
	caption.Require(t.NumOut() > 0, "the function must return what to show")
	settings := 1
	for i, c := range controls {
		caption.Require(len(c.values) > 0, "control %d must come from Range, Choice, Switch or Subset", i+1)
		for _, v := range c.values {
			caption.Require(v != nil && reflect.TypeOf(v).AssignableTo(t.In(i)),
				"the control %q gives %v, of type %[2]T, but parameter %d has type %s", c.title(), v, i+1, t.In(i))
		}
		settings *= len(c.values)
		caption.Limit(settings, mostSettings, "settings", fewerSettings)
	}
	return settings
}

// call gives f setting i, in which the first control changes fastest.
func call(f reflect.Value, controls []Control, i int) []reflect.Value {
	var args []reflect.Value
	for _, c := range controls {
		v := c.values[i%len(c.values)]
		if set, ok := v.([]int); ok {
			v = slices.Clone(set) // f may change it
		}
		args, i = append(args, reflect.ValueOf(v)), i/len(c.values)
	}
	if f.Type().IsVariadic() {
		return f.CallSlice(args)
	}
	return f.Call(args)
}

// attempt returns the frames of setting i, or the reason why there are none.
func attempt(f reflect.Value, controls []Control, i int) (frames []frame) {
	err := gamelib.Try(func() { frames, _ = framesOf(call(f, controls, i)) })
	var failed *gamelib.AssertionError
	if errors.As(err, &failed) {
		panic(err)
	}
	if err != nil {
		return []frame{{Text: "Nothing to show: " + err.Error()}}
	}
	return frames
}

// framesOf also returns a still picture: the first figure, or else all the text.
func framesOf(results []reflect.Value) ([]frame, *plots.Figure) {
	frames := []frame{}
	var picture *plots.Figure
	var lines []string
	for _, r := range results {
		v := r.Interface()
		if held := reflect.ValueOf(v); v == nil || held.Kind() == reflect.Pointer && held.IsNil() {
			continue
		}
		if p, ok := v.(*plot.Plot); ok {
			v = plots.From(p)
		}
		if f, ok := v.(*plots.Figure); ok && picture == nil {
			picture = f.Clone()
		}
		text := fmt.Sprint(v)
		switch v := v.(type) {
		case *Board:
			caption.Require(false, "sliders can show figures, tables and text, but not a board")
		case interface{ SVG() string }:
			frames = append(frames, frame{SVG: v.SVG(), Text: text})
		case interface{ HTML() string }:
			frames = append(frames, frame{HTML: v.HTML()})
		default:
			frames = append(frames, frame{Text: text})
		}
		lines = append(lines, strings.Split(text, "\n")...)
	}
	if picture == nil {
		lines = lines[:min(len(lines), 60)]
		alt := strings.Join(lines, "\n")
		picture = typed(lines).Alt(alt)
	}
	return frames, picture
}
