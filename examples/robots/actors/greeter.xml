<!-- It takes the dummies' places: brushfire play range with this mod. -->
<Actor extends="base:props/dummy" classname="prop_dummy">
  <MeshRenderComponent Mesh="models/robot.glb" Skin="" Clip="dance"/>
  <Greeter holds="torch"/>
</Actor>
