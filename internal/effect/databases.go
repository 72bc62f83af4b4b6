package effect

var databasePrograms = []program{}
