<Actor type="Target" classname="trigger_always">
  <Delay wait="300ms" automatic="true"/>
</Actor>
