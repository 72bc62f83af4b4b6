package effect

import "github.com/snaphook/snaphook/internal/tool"

// OfCode returns the effects of code in any language but a shell's.
func OfCode(lang Lang, code string) []Effect { return nil }

func ofPatch(text string) []Effect { return nil }

func applyPatch(u *use) {}

func ofMCP(call tool.Call) []Effect { return nil }
