package hooktest

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// JUnit returns the results of a test file as JUnit XML.
func JUnit(file string, results []Result) ([]byte, error) {
	type failure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type testcase struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		File    string   `xml:"file,attr"`
		Line    int      `xml:"line,attr"`
		Time    string   `xml:"time,attr"`
		Failure *failure `xml:"failure"`
	}
	var doc struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   struct {
			Name     string     `xml:"name,attr"`
			Tests    int        `xml:"tests,attr"`
			Failures int        `xml:"failures,attr"`
			Cases    []testcase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	doc.Suite.Name = file
	doc.Suite.Tests = len(results)
	for _, r := range results {
		c := testcase{r.Name, "hooks", file, r.Line, fmt.Sprintf("%.3f", r.Seconds), nil}
		if r.Failures != nil {
			c.Failure = &failure{r.Failures[0], strings.Join(r.Failures, "\n")}
			doc.Suite.Failures++
		}
		doc.Suite.Cases = append(doc.Suite.Cases, c)
	}
	text, err := xml.MarshalIndent(doc, "", "  ")
	return slices.Concat([]byte(xml.Header), text, []byte("\n")), err
}
