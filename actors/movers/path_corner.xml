<Actor type="Target" classname="path_corner">
  <PathCorner/>
</Actor>
