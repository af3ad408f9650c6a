<Actor type="Surface">
  <Surface kind="stone" words="stone, sandstone, rock, brick, concrete"/>
</Actor>
