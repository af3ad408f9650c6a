<Actor type="Target" classname="target_give">
  <Give/>
</Actor>
