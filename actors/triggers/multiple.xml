<Actor extends="triggers/trigger" classname="trigger_multiple">
  <Tripwire wait="500ms"/>
</Actor>
