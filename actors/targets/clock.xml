<Actor type="Target" classname="func_timer">
  <Clock wait="1s"/>
</Actor>
