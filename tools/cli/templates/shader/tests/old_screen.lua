-- A mistake in the shader fails this. `brushfire test --pictures DIR` keeps the picture.
test("the effect draws", function(t)
	t:load_map("test_range")
	t:ok(t:picture(t:add_player {}, "old_screen"))
end)
