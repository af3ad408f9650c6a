<Actor type="Joint" classname="prop_joint">
  <Joint/>
  <Cord/>
</Actor>
