<Actor type="Surface">
  <Surface kind="metal" words="metal, steel, iron, grate, rust, pipe" debris="effects/metal_debris"/>
</Actor>
