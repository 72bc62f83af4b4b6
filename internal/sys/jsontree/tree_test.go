package jsontree_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

func ExampleCheck() {
	fields := []jsontree.Field{
		{Keys: "name", Kind: jsontree.String, Required: true},
		{Keys: "limits", Kind: jsontree.Object, Fields: []jsontree.Field{
			{Keys: "ports", Kind: jsontree.Array, Each: &jsontree.Field{Kind: jsontree.Number, Whole: true}},
		}},
	}
	root := jsontree.Of([]byte("{\"other\": null,\n\"limits\": {\"ports\": [80, 1.5,\n\"22\"]}}"))
	for _, m := range jsontree.Check(root, fields) {
		fmt.Printf("%d: %s; %s\n", m.Line, m.Problem, m.Fix)
	}
	// Output:
	// 2: "limits.ports[1]" is 1.5; make it a whole number
	// 3: "limits.ports[2]" is a string; make it a number
	// 1: "name" is missing; add it, as a string
}

// FuzzParse checks that the standard library agrees on what is JSON, and that
// the source of each value is that value.
func FuzzParse(f *testing.F) {
	f.Add(`{"a": [1, "x" , {"b" : null}], "a": true}`)
	f.Add(`[1,]`)
	f.Add(`1 2`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := jsontree.Parse([]byte(text))
		if valid := json.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("valid: %t, error: %v", valid, err)
		}
		for _, n := range root.All() {
			if again := jsontree.Of(n.Raw()); !again.Is(n.Kind) || again.Text() != n.Text() {
				t.Errorf("%q is not the source of %+v", n.Raw(), n)
			}
		}
	})
}
