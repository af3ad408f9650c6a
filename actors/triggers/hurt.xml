<Actor extends="triggers/trigger" classname="trigger_hurt">
  <Hazard damage="5" interval="100ms"/>
</Actor>
