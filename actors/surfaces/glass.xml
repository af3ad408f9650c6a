<Actor type="Surface">
  <Surface kind="glass" words="glass, window" debris="effects/glass_debris"/>
</Actor>
