--!strict

local checks = require("../checks")

-- The angles of a shot that strays from its aim by up to so many degrees.
return function(aim: vector, degrees: number): vector
	checks.vector("the aim", aim)
	checks.number("the degrees", degrees)
	local astray = vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
	return angles_of(turn_toward(aim, astray, math.random() * degrees))
end
