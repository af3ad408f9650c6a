--!strict

-- The angles of a shot that strays from its aim by up to so many degrees.
return function(aim: vector, degrees: number): vector
	local astray = vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
	return angles_of(turn_toward(aim, astray, math.random() * degrees))
end
