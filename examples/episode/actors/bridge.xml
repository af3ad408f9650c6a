<Actor classname="prop_rope_bridge">
  <RopeBridge plank="plank"/>
</Actor>
