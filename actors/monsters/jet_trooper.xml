<Actor extends="monsters/trooper" classname="monster_jet_trooper">
  <MeshRenderComponent Skin="blue"/>
  <Flight/>
</Actor>
