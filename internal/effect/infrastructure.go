package effect

var infrastructurePrograms = []program{}
