//go:build unix

package git

import (
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestTrackerAnswersAlikeOnceItHasListed(t *testing.T) {
	dir := gittest.New(t, "a/build/x", "1", "a/build-old/x", "1", "b/dist.txt", "1", "b/dist-2/x", "1", "z/y/x", "1")
	repo := find(t, dir)
	listed := repo.Tracker(t.Context())
	for i := range singleQuestions {
		listed(string(rune('p' + i)))
	}
	for folder, want := range map[string]bool{
		"a": true, "a/build": true, "z/y": true,
		"a/bui": false, "b/dist": false, "*": false, "zz": false,
	} {
		if got := repo.Tracker(t.Context())(folder); got != want {
			t.Errorf("%s, asked alone: got %v", folder, got)
		}
		if got := listed(folder); got != want {
			t.Errorf("%s, from the listing: got %v", folder, got)
		}
	}
}
