// Empty is the yardstick: the least that a Go program can cost.
package main

func main() {}
