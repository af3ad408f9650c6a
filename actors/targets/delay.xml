<Actor type="Target" classname="target_delay">
  <Delay wait="1s"/>
</Actor>
